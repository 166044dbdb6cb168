//! The JSON of the browser module.

use std::time::Duration;

use proptest::prelude::*;
use serde_json::{Value, json};
use wwm_tilt_input::{Calibration, Message, Quirks, Sample, ScreenAngle, Stick, Tilt, TiltOptions};

const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) \"Safari\"";

fn read(message: &Value) -> Message {
    serde_json::from_str(&message.to_string()).unwrap()
}

/// Sends one message again and again for two seconds.
fn hold(tilt: &mut Tilt, now: &mut Duration, message: &Value) -> Stick {
    for _ in 0..100 {
        *now += Duration::from_millis(20);
        tilt.receive(*now, read(message));
        tilt.update(*now);
    }
    tilt.update(*now)
}

#[test]
fn each_kind_of_message_is_read() {
    for (message, sample) in [
        (json!({"beta": 30, "gamma": -4.5, "x": 1, "a": false}), Sample::orientation(30.0, -4.5)),
        (json!({"motion": [0, 1, 9.8]}), Sample::motion([0.0, 1.0, 9.8])),
        (json!({"none": true}), Sample::NO_SENSOR),
        (json!({"beta": null, "gamma": null}), Sample::HEARTBEAT),
        (json!({"screen_angle": -90}), Sample::HEARTBEAT.with_screen(ScreenAngle::Deg270)),
    ] {
        assert_eq!(read(&message).sample, sample);
    }
    for nonsense in ["7", r#"{"beta": "x"}"#, r#"{"motion": [1]}"#, r#"{"user_agent": 3}"#] {
        assert!(serde_json::from_str::<Message>(nonsense).is_err(), "{nonsense}");
    }
}

#[test]
fn a_message_can_be_part_of_a_larger_one() {
    #[derive(serde::Deserialize)]
    struct Controller {
        a: bool,
        #[serde(flatten)]
        tilt: Message,
    }
    let text = json!({"a": true, "beta": 1, "gamma": 2, "user_agent": IPHONE}).to_string();
    let controller: Controller = serde_json::from_str(&text).unwrap();
    assert!(controller.a);
    assert_eq!(controller.tilt.sample, Sample::orientation(1.0, 2.0));
    assert_eq!(controller.tilt.quirks, Some(Quirks::IOS_MOTION_SIGN));
}

#[test]
fn a_message_without_a_user_agent_keeps_the_quirks() {
    let mut tilt = Tilt::new(TiltOptions::DEFAULT.with_quirks(Quirks::NEXUS_10_SWAP));
    tilt.receive(Duration::ZERO, read(&json!({"beta": 1, "gamma": 2})));
    assert_eq!(tilt.options().quirks, Quirks::NEXUS_10_SWAP);
}

#[test]
fn each_request_recentres_once() {
    let mut tilt = Tilt::default();
    let mut now = Duration::ZERO;
    let mut hold = |gamma: i32, recenters: u32| {
        hold(&mut tilt, &mut now, &json!({"beta": 0, "gamma": gamma, "recenters": recenters})).x.round()
    };
    // The fifth message comes from a page that was reloaded.
    let sticks = [hold(0, 0), hold(30, 0), hold(30, 1), hold(60, 1), hold(60, 0), hold(60, 1)];
    assert_eq!(sticks, [0.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..crate::seeded() })]

    #[test]
    fn an_iphone_steers_as_an_android_does(x in -4.0..4.0_f64, y in -4.0..4.0_f64) {
        let steer = |agent: &str, sign: f64| {
            let mut tilt = Tilt::default();
            let mut now = Duration::ZERO;
            let message = |motion: [f64; 3]| json!({"motion": motion.map(|part| part * sign), "user_agent": agent});
            hold(&mut tilt, &mut now, &message([0.0, 0.0, 9.8]));
            assert_eq!(tilt.calibration(), Calibration::Done);
            hold(&mut tilt, &mut now, &message([x, y, 9.0]))
        };
        let stick = steer("Mozilla/5.0 (Linux; Android 15) Chrome/140", 1.0);
        prop_assert!(f64::from(stick.x) * x <= 0.0 && f64::from(stick.y) * y <= 0.0);
        prop_assert_eq!(steer(IPHONE, -1.0), stick);
    }
}
