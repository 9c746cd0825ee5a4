//! Both sides of the OpenCL job: a child lists and tests devices, and the parent records it.

use std::collections::VecDeque;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::asker::{Asker, is_missing, note_library};
use crate::machine::{
    Api, Fact, Failure, FailureKind, Inquiry, KernelTest, Listing, Loader, Machine, OpenClDriver, Platform,
    Registration,
};
use crate::opencl::{self, Address};
use crate::worker::Replies;

pub const JOB: &str = "opencl";

/// The index of a platform, and of a device in it.
type Place = (usize, usize);

#[derive(Serialize, Deserialize)]
pub struct Request {
    driver: Option<String>,
    tests: Tests,
}

#[derive(Serialize, Deserialize)]
enum Tests {
    All,
    Only(Vec<Place>),
}

impl Tests {
    fn places(&self, platforms: &[Platform]) -> VecDeque<Place> {
        let all = platforms
            .iter()
            .enumerate()
            .flat_map(|(p, platform)| (0..platform.devices.len()).map(move |d| (p, d)));
        all.filter(|place| !matches!(self, Self::Only(places) if !places.contains(place))).collect()
    }
}

/// The whole listing is sent before any test, so that it is not lost if a test kills the child.
#[derive(Serialize, Deserialize)]
enum Reply {
    NoLoader(Failure),
    Listed(Listing),
    Tested(KernelTest),
}

pub fn answer(Request { driver, tests }: Request, replies: &Replies) {
    if let Err(failure) = opencl::load_library(opencl::LOADER) {
        // Even without a loader, it is useful to know whether the driver itself loads.
        return replies.send(&match driver.as_deref().map(opencl::load_library) {
            Some(Err(failure)) => Reply::Listed(Listing::failed(failure)),
            _ => Reply::NoLoader(failure),
        });
    }
    let platforms = match opencl::platforms(driver.as_deref()) {
        Ok(platforms) => platforms,
        Err(failure) => return replies.send(&Reply::Listed(Listing::failed(failure))),
    };
    let (mut listing, mut devices) = (Listing::default(), Vec::new());
    for platform in &platforms {
        let found = opencl::devices_of(platform).unwrap_or_else(|detail| {
            // Programs skip such a platform and use the others, so only its own driver is blamed.
            listing.failure = driver.is_some().then_some(Failure { kind: FailureKind::Error, detail });
            Vec::new()
        });
        listing.platforms.push(opencl::describe(platform, &found));
        devices.push(found);
    }
    let places = tests.places(&listing.platforms);
    replies.send(&Reply::Listed(listing));
    for (platform, device) in places {
        replies.send(&Reply::Tested(opencl::kernel_test(&devices[platform][device])));
    }
}

/// Passes on the listing each time that it gains something. The error is the loader's failure to load.
fn ask(asker: &Asker, request: &Request, on_listing: impl Fn(Fact<Listing>)) -> Result<(), Failure> {
    let (mut answer, mut pending, mut test_began) = (None, VecDeque::new(), Instant::now());
    let ending = asker.run(JOB, request.driver.as_deref(), request, |reply| {
        match (reply, &mut answer) {
            (Reply::NoLoader(failure), _) => answer = Some(Err(failure)),
            (Reply::Listed(listing), _) => {
                pending = request.tests.places(&listing.platforms);
                answer = Some(Ok(listing));
            }
            (Reply::Tested(test), Some(Ok(listing))) => {
                record(listing, pending.pop_front(), Fact::Known(test))
            }
            (Reply::Tested(_), _) => {}
        }
        test_began = Instant::now();
        if let Some(Ok(listing)) = &answer {
            on_listing(Fact::Known(listing.clone()));
        }
    });
    match (answer.transpose()?, asker.blame(ending)) {
        (None, Ok(failure)) => on_listing(Fact::Known(Listing::failed(failure))),
        (None, Err(reason)) => on_listing(Fact::NotSeen(reason)),
        (Some(mut listing), Ok(failure)) if !pending.is_empty() => {
            // If the test began shortly before the time limit, running out of time does not show that the
            // device hangs.
            let test = if failure.kind == FailureKind::Hang && test_began.elapsed() < asker.timeout / 2 {
                Fact::not_seen("the scan's time ran out before this device was tested")
            } else {
                Fact::Known(KernelTest::Failed(format!(
                    "the driver failed during the test: {}",
                    failure.detail
                )))
            };
            record(&mut listing, pending.pop_front(), test);
            on_listing(Fact::Known(listing));
        }
        (Some(_), _) => {}
    }
    Ok(())
}

fn record(listing: &mut Listing, place: Option<Place>, test: Fact<KernelTest>) {
    let device =
        place.and_then(|(platform, device)| listing.platforms.get_mut(platform)?.devices.get_mut(device));
    if let Some(device) = device {
        device.kernel_test = test;
    }
}

pub fn ask_driver(asker: &Asker, index: usize, driver: &OpenClDriver, test: bool) {
    let set = |listing: Fact<Listing>| {
        asker.update(move |machine| {
            if let Fact::Known(drivers) = &mut machine.opencl.drivers {
                if listing.known().is_some_and(|listing| listing.failure.is_none()) {
                    drivers[index].library_exists = Some(true);
                }
                drivers[index].listing = listing;
            }
        });
    };
    if matches!(driver.registration, Registration::Registry32(_)) {
        return set(Fact::not_seen("a 32-bit driver cannot be loaded by this program"));
    }
    let tests = if test { Tests::All } else { Tests::Only(Vec::new()) };
    if ask(asker, &Request { driver: Some(driver.library.clone()), tests }, set).is_err() {
        set(Fact::not_seen("there is no OpenCL loader to ask it through"));
    }
}

/// Gets the listing that an ordinary program would see, which also shows whether there is a loader.
pub fn ask_loader(asker: &Asker) {
    let request = Request { driver: None, tests: Tests::Only(Vec::new()) };
    let set = |listing| asker.update(move |machine| set_program_view(machine, listing));
    if let Err(failure) = ask(asker, &request, set) {
        asker.update(move |machine| {
            if is_missing(&failure, opencl::LOADER, machine) {
                machine.opencl.loader = Fact::Absent;
                set_program_view(machine, Fact::not_seen("there is no OpenCL loader"));
            } else {
                set_program_view(machine, Fact::Known(Listing::failed(failure)));
            }
        });
    }
}

fn set_program_view(machine: &mut Machine, listing: Fact<Listing>) {
    if listing.is_seen() && machine.opencl.loader.known().is_none() {
        machine.opencl.loader = Fact::Known(Loader::default());
        note_library(opencl::LOADER, machine);
    }
    let inquiry = match listing {
        Fact::Known(listing) => Inquiry::Answered(listing),
        Fact::Absent => Inquiry::NoLibrary,
        Fact::NotSeen(reason) => Inquiry::Prevented(reason),
    };
    machine.listings.set(Api::Opencl, inquiry);
}

/// The devices that the loader lists and no known driver does, as on macOS or under Wine.
pub fn devices_of_unknown_drivers(machine: &Machine) -> Vec<Place> {
    let addresses = Address::all(machine).into_iter().map(|(address, ..)| address);
    addresses
        .filter(|address| address.driver.is_none())
        .map(|address| (address.platform, address.device))
        .collect()
}

pub fn test_through_loader(asker: &Asker, places: Vec<Place>) {
    if !places.is_empty() {
        let set = |listing| asker.update(move |machine| set_program_view(machine, listing));
        // The loader worked a moment ago. If it fails now, the earlier listing is kept.
        let _ = ask(asker, &Request { driver: None, tests: Tests::Only(places) }, set);
    }
}

/// Each device is tested once, through its own driver, and both listings of it get the result.
pub fn share_tests_with_program_view(machine: &mut Machine) {
    let (Fact::Known(drivers), Some(view)) =
        (&machine.opencl.drivers, machine.listings.listing_mut(Api::Opencl))
    else {
        return;
    };
    let isolated =
        || drivers.iter().filter_map(|driver| driver.listing.known()).flat_map(|listing| &listing.platforms);
    for platform in &mut view.platforms {
        let is_same = |other: &&Platform| {
            let identity = |platform: &Platform| -> Vec<_> {
                platform
                    .devices
                    .iter()
                    .map(|device| (device.name.clone(), device.driver_version.clone()))
                    .collect()
            };
            other.name == platform.name && identity(other) == identity(platform)
        };
        let tested = isolated().find(is_same).into_iter().flat_map(|other| &other.devices);
        for (device, tested) in platform.devices.iter_mut().zip(tested) {
            device.kernel_test = tested.kernel_test.clone();
        }
    }
}
