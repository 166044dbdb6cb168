//! The ways in which devices depart from the W3C specification.

use core::ops::BitOr;

/// A set of corrections. Choose it with [`Quirks::from_user_agent`], or join constants with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Quirks(u8);

impl Quirks {
    /// A device that follows the specification.
    pub const NONE: Self = Self(0);
    /// Old Android browsers gave gamma from -90 to 270.
    pub const ANDROID_GAMMA_WRAP: Self = Self(1);
    /// The Nexus 10 gave beta as gamma, and gamma as beta.
    pub const NEXUS_10_SWAP: Self = Self(1 << 1);
    /// Old iOS gave beta within ±90 and gamma within ±180, the reverse of the specification.
    pub const OLD_IOS_RANGES: Self = Self(1 << 2);
    /// Old Firefox on Android negated both angles.
    pub const OLD_FIREFOX_SIGNS: Self = Self(1 << 3);
    /// Every iOS gives `accelerationIncludingGravity` the opposite sign.
    pub const IOS_MOTION_SIGN: Self = Self(1 << 4);

    /// The quirks of the browser with this `User-Agent`.
    ///
    /// Those of old browsers need a version that is stated and old: Chrome before 37, Firefox before 45, iOS
    /// before 8. The bounds are cautious estimates, so an unknown or modern browser never gets them.
    pub fn from_user_agent(agent: &str) -> Self {
        let has = |word: &str| agent.contains(word);
        let before = |marker: &str, limit: u32| version(agent, marker).is_some_and(|major| major < limit);
        let only_if = |condition: bool, quirk: Self| if condition { quirk } else { Self::NONE };

        // Windows Phone named both of the others.
        if has("Windows Phone") {
            Self::NONE
        } else if has("Android") && has("Firefox/") {
            only_if(before("Firefox/", 45), Self::OLD_FIREFOX_SIGNS)
        } else if has("Android") {
            let old = if has("Chrome/") { before("Chrome/", 37) } else { before("Android ", 5) };
            only_if(old, Self::ANDROID_GAMMA_WRAP | only_if(has("Nexus 10"), Self::NEXUS_10_SWAP))
        } else if has("iPhone") || has("iPad") || has("iPod") {
            Self::IOS_MOTION_SIGN | only_if(before(" OS ", 8), Self::OLD_IOS_RANGES)
        } else {
            // An iPad calls itself a Macintosh, and Safari on a real one has no motion events.
            only_if(has("Macintosh") && has("AppleWebKit") && !has("Chrome/"), Self::IOS_MOTION_SIGN)
        }
    }

    /// Whether all of `other` is in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Beta and gamma as the specification means them. Old ranges become its own.
    pub fn correct_angles(self, mut beta: f64, mut gamma: f64) -> [f64; 2] {
        let wraps = self.contains(Self::ANDROID_GAMMA_WRAP);
        if wraps && gamma > 180.0 {
            gamma -= 360.0;
        }
        if self.contains(Self::NEXUS_10_SWAP) {
            core::mem::swap(&mut beta, &mut gamma);
        }
        if self.contains(Self::OLD_FIREFOX_SIGNS) {
            beta = -beta;
            gamma = -gamma;
        }
        if (wraps || self.contains(Self::OLD_IOS_RANGES)) && gamma.abs() > 90.0 {
            // The other Euler angles of the same pose.
            beta = 180f64.copysign(beta) - beta;
            gamma = gamma - 180f64.copysign(gamma);
        }
        [beta, gamma]
    }

    /// `accelerationIncludingGravity` as the specification means it.
    pub fn correct_motion(self, acceleration: [f64; 3]) -> [f64; 3] {
        if self.contains(Self::IOS_MOTION_SIGN) { acceleration.map(|part| -part) } else { acceleration }
    }
}

impl BitOr for Quirks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The whole number that follows `marker`.
fn version(agent: &str, marker: &str) -> Option<u32> {
    agent.split_once(marker)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
