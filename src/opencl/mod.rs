//! The OpenCL calls that child processes make. Only `Address::{all, prepare}` and `isolate` are for the main
//! process; everything else loads a driver.

mod address;
mod error;
mod kernel_test;
mod listing;
mod platforms;

pub use address::Address;
pub use error::failed;
pub use kernel_test::{build, kernel_test};
pub use listing::{describe, devices_of};
pub use platforms::{LOADER, isolate, load_library, platforms};
