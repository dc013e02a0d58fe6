//! What one version of NVRTC can make that a card and its driver will run.

use std::fmt::{self, Display};

use super::Version;

/// A kind of code, for a compute capability such as 90.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    /// Machine code. Any driver of NVRTC's major version or a later one loads it.
    Cubin(i32),
    /// Code that the driver compiles for any later card. The driver must be as new as NVRTC.
    Ptx(i32),
}

impl Target {
    /// `known` has the capabilities that this NVRTC compiles for. The error says why it is of no use.
    pub(super) fn choose(
        nvrtc: Version,
        known: &[i32],
        driver: Version,
        card: i32,
    ) -> Result<Self, String> {
        let fault = |fault: String| Err(format!("NVRTC {nvrtc} {fault}"));
        match known.iter().copied().filter(|&known| known <= card).max() {
            _ if nvrtc < Version::OLDEST => fault(format!("is older than {}", Version::OLDEST)),
            None => fault(format!("is too new for this card, an sm_{card}")),
            Some(known) if known == card && nvrtc.0 <= driver.0 => Ok(Self::Cubin(card)),
            Some(known) if nvrtc <= driver => Ok(Self::Ptx(known)),
            Some(_) => fault(format!("is too new for the driver, which is for CUDA {driver}")),
        }
    }
}

/// As NVRTC's options name it.
impl Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cubin(capability) => write!(f, "sm_{capability}"),
            Self::Ptx(capability) => write!(f, "compute_{capability}"),
        }
    }
}

/// The Python package of an NVRTC that fits. NVRTC 13 has no targets before sm_75.
pub(super) fn package(driver: Version, card: i32) -> &'static str {
    if driver.0 < 13 || card < 75 { "nvidia-cuda-nvrtc-cu12" } else { "nvidia-cuda-nvrtc==13.*" }
}

#[test]
fn a_card_gets_machine_code_or_ptx_or_a_reason() {
    let twelve = |driver, card| Target::choose(Version(12, 4), &[50, 61, 86, 90], driver, card);
    let thirteen = |driver, card| Target::choose(Version(13, 0), &[75, 90, 120], driver, card);
    assert_eq!(twelve(Version(12, 0), 90), Ok(Target::Cubin(90)));
    assert_eq!(twelve(Version(13, 0), 61), Ok(Target::Cubin(61)));
    assert_eq!(twelve(Version(12, 8), 120), Ok(Target::Ptx(90)));
    assert_eq!(twelve(Version(12, 4), 89), Ok(Target::Ptx(86)));
    assert_eq!(thirteen(Version(13, 0), 120), Ok(Target::Cubin(120)));
    for (refused, reason) in [
        (twelve(Version(12, 2), 89), "too new for the driver"),
        (thirteen(Version(12, 9), 90), "too new for the driver"),
        (thirteen(Version(13, 0), 70), "too new for this card"),
        (Target::choose(Version(11, 8), &[90], Version(13, 0), 90), "older than 12.0"),
    ] {
        assert!(refused.as_ref().is_err_and(|fault| fault.contains(reason)), "{refused:?}");
    }
}
