//! Whether the code in a build runs on a GPU's instruction set.

use crate::db::{Cause, CompiledCode, Database};
use crate::machine::Target;

/// AMD's targets reach builds up to this many years after their chips reach the shops.
const YEARS_TO_BE_ADDED: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Native,
    /// The build has only PTX for this GPU. The driver compiles that, so it must be at least as new as the
    /// toolkit.
    Ptx,
}

/// The kind of code in `compiled_for` that runs on `target`. If there is none, the error says whether the GPU
/// is too old or too new for the build.
pub fn serves(db: &Database, compiled_for: &[CompiledCode], target: &Target) -> Result<Code, Cause> {
    let Some(capability) = target.compute_capability() else {
        return serves_gfx(db, compiled_for, target);
    };
    let runs_natively = |code: &CompiledCode| match *code {
        CompiledCode::Native(built) => built / 10 == capability / 10 && built <= capability,
        CompiledCode::Locked(built) => built == capability,
        CompiledCode::Ptx(_) | CompiledCode::Exact(_) => false,
    };
    let is_for_older_gpus = |code: &CompiledCode| match *code {
        CompiledCode::Native(built) | CompiledCode::Locked(built) | CompiledCode::Ptx(built) => {
            built < capability
        }
        CompiledCode::Exact(_) => true,
    };
    if compiled_for.iter().any(runs_natively) {
        Ok(Code::Native)
    } else if compiled_for.iter().any(|code| matches!(*code, CompiledCode::Ptx(built) if built <= capability))
    {
        Ok(Code::Ptx)
    } else if compiled_for.iter().all(is_for_older_gpus) {
        Err(Cause::GpuTooNew)
    } else {
        Err(Cause::GpuTooOld)
    }
}

/// AMD's target numbers are not in order of age (gfx950 is years newer than gfx1030), so the chips' years are
/// compared instead.
fn serves_gfx(db: &Database, compiled_for: &[CompiledCode], target: &Target) -> Result<Code, Cause> {
    let built = compiled_for
        .iter()
        .filter_map(|code| if let CompiledCode::Exact(built) = code { Some(built) } else { None });
    if built.clone().any(|built| built == target) {
        return Ok(Code::Native);
    }
    let newest_built = built.filter_map(|built| year_of(db, built)).max();
    let years = year_of(db, target).zip(newest_built);
    let is_old = years.is_some_and(|(ours, newest)| newest.saturating_sub(ours) > YEARS_TO_BE_ADDED);
    Err(if is_old { Cause::GpuTooOld } else { Cause::GpuTooNew })
}

/// The year in which a target first appeared. For an unknown target, it is the first year of those that
/// differ from it only in the last character, such as gfx803 for gfx805.
fn year_of(db: &Database, target: &str) -> Option<u32> {
    let first_year = |is_meant: &dyn Fn(&str) -> bool| {
        let chips = db.chips.iter().filter(|chip| chip.target.as_deref().is_some_and(is_meant));
        chips.filter_map(|chip| chip.year).min()
    };
    let generation = target.strip_suffix(|_: char| true);
    first_year(&|known| known == target)
        .or_else(|| first_year(&|known| known.strip_suffix(|_: char| true) == generation))
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use super::*;

    static DB: LazyLock<Database> = LazyLock::new(|| Database::embedded().unwrap());

    fn served(compiled_for: &str, target: &str) -> Result<Code, Cause> {
        serves(
            &DB,
            &compiled_for.split(' ').map(|code| code.to_owned().into()).collect::<Vec<_>>(),
            &target.into(),
        )
    }

    #[test]
    fn native_code_runs_on_later_minors_of_its_major() {
        assert_eq!(served("60 70", "sm_61"), Ok(Code::Native));
        assert_eq!(served("86", "sm_89"), Ok(Code::Native));
        assert_eq!(served("61 75", "sm_60"), Err(Cause::GpuTooOld));
        assert_eq!(served("80 90", "sm_120"), Err(Cause::GpuTooNew));
    }

    #[test]
    fn ptx_runs_on_everything_later_and_locked_code_on_one_capability() {
        assert_eq!(served("80 90p", "sm_120"), Ok(Code::Ptx));
        assert_eq!(served("75p", "sm_61"), Err(Cause::GpuTooOld));
        assert_eq!(served("120a", "sm_120"), Ok(Code::Native));
        assert_eq!(served("120a", "sm_121"), Err(Cause::GpuTooNew));
    }

    #[test]
    fn amd_code_runs_on_its_exact_target() {
        assert_eq!(served("gfx90a gfx1100", "gfx90a"), Ok(Code::Native));
        assert_eq!(served("gfx90a gfx1100", "gfx803"), Err(Cause::GpuTooOld));
        assert_eq!(served("gfx1151 gfx1200", "gfx1152"), Err(Cause::GpuTooNew));
    }

    #[test]
    fn an_amd_target_is_as_old_as_its_chips_whatever_its_number() {
        assert_eq!(served("gfx90a gfx1100", "gfx942"), Err(Cause::GpuTooNew));
        assert_eq!(served("gfx1100 gfx1200", "gfx1103"), Err(Cause::GpuTooNew));
        assert_eq!(served("gfx900 gfx1200", "gfx1010"), Err(Cause::GpuTooOld));
        assert_eq!(served("gfx1200", "gfx805"), Err(Cause::GpuTooOld));
        assert_eq!(served("gfx1200", "gfx9900"), Err(Cause::GpuTooNew));
    }
}
