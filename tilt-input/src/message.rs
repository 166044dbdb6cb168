//! The JSON that the browser module sends.

use core::fmt;

use serde::de::{Deserialize, Deserializer, Error, Visitor};

use crate::{Quirks, Sample, ScreenAngle};

/// One message from [`SENSOR_JS`](crate::SENSOR_JS), or from the ready-made page of `wwm-netproto`'s relay.
/// Deserialise it, and hand it to [`Tilt::receive`](crate::Tilt::receive).
///
/// Fields that it does not know are passed over, so it can be `#[serde(flatten)]`ed into a message of your own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// The reading, and the picture's rotation.
    pub sample: Sample,
    /// The corrections for the browser, if the message has a `user_agent`.
    pub quirks: Option<Quirks>,
    /// How often the player has asked for the present pose to become neutral. A count survives lost messages.
    pub recenters: u32,
}

#[derive(Default, serde::Deserialize)]
#[serde(default, expecting = "a tilt sample")]
struct Fields {
    beta: Option<f64>,
    gamma: Option<f64>,
    motion: Option<[f64; 3]>,
    none: bool,
    screen_angle: Option<f64>,
    user_agent: Option<UserAgent>,
    recenters: u32,
}

impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Fields::deserialize(deserializer)?;
        let sample = match fields {
            Fields { beta: Some(beta), gamma: Some(gamma), .. } => Sample::orientation(beta, gamma),
            Fields { motion: Some(acceleration), .. } => Sample::motion(acceleration),
            Fields { none: true, .. } => Sample::NO_SENSOR,
            _ => Sample::HEARTBEAT,
        };
        let screen = ScreenAngle::from_degrees(fields.screen_angle.unwrap_or(0.0))
            .ok_or_else(|| D::Error::custom("screen_angle is not finite"))?;
        Ok(Self {
            sample: sample.with_screen(screen),
            quirks: fields.user_agent.map(|agent| agent.0),
            recenters: fields.recenters,
        })
    }
}

/// Reads a user agent straight into its quirks, so that no string is kept.
struct UserAgent(Quirks);

impl<'de> Deserialize<'de> for UserAgent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(UserAgentVisitor)
    }
}

struct UserAgentVisitor;

impl Visitor<'_> for UserAgentVisitor {
    type Value = UserAgent;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a user agent")
    }

    fn visit_str<E: Error>(self, agent: &str) -> Result<UserAgent, E> {
        Ok(UserAgent(Quirks::from_user_agent(agent)))
    }
}
