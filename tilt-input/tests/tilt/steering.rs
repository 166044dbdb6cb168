use std::time::Duration;

use wwm_tilt_input::{Calibration, Health, Keys, Response, Sample, ScreenAngle, Stick, Tilt, TiltOptions};

use crate::assert_near;

struct Hand {
    tilt: Tilt,
    now: Duration,
}

impl Hand {
    fn new(options: TiltOptions) -> Self {
        let options = options.with_range(20.0, 45.0).with_response(Response::DEFAULT.with_dead_zone(0.0));
        Self { tilt: Tilt::new(options), now: Duration::from_secs(1000) }
    }

    fn hold(&mut self, milliseconds: u32, sample: Sample) -> [f64; 2] {
        let mut stick = Stick::CENTER;
        for _ in 0..milliseconds / 20 {
            self.now += Duration::from_millis(20);
            self.tilt.push(self.now, sample);
            stick = self.tilt.update(self.now);
        }
        [stick.x.into(), stick.y.into()]
    }

    fn health(&self) -> Health {
        self.tilt.health(self.now)
    }
}

#[test]
fn calibration_shows_progress_and_starts_again_when_the_phone_moves() {
    let mut hand = Hand::new(TiltOptions::DEFAULT);
    hand.hold(520, Sample::orientation(40.0, 0.0));
    assert_eq!(hand.tilt.calibration(), Calibration::Running(0.5));
    hand.hold(20, Sample::orientation(60.0, 0.0));
    assert_eq!(hand.tilt.calibration(), Calibration::Running(0.0));
    // A phone at rest sends only heartbeats.
    hand.hold(1000, Sample::HEARTBEAT);
    assert_eq!(hand.tilt.calibration(), Calibration::Done);
    assert_near(hand.hold(1000, Sample::orientation(37.5, 0.0)), [0.0, 0.5], 1e-3);
}

#[test]
fn a_waving_phone_times_out_and_may_try_again() {
    let mut hand = Hand::new(TiltOptions::DEFAULT);
    for wave in 0..31 {
        assert_eq!(hand.hold(500, Sample::orientation(f64::from(wave % 2) * 30.0, 0.0)), [0.0; 2]);
    }
    assert_eq!(hand.tilt.calibration(), Calibration::TimedOut);
    hand.tilt.calibrate();
    hand.hold(1100, Sample::orientation(0.0, 0.0));
    assert_eq!(hand.tilt.calibration(), Calibration::Done);
}

#[test]
fn the_time_limit_runs_from_the_first_sample() {
    let mut hand = Hand::new(TiltOptions::DEFAULT);
    for _ in 0..100 {
        hand.now += Duration::from_secs(1);
        hand.tilt.update(hand.now);
    }
    hand.hold(16_000, Sample::HEARTBEAT);
    assert_eq!(hand.tilt.calibration(), Calibration::Running(0.0));
    hand.hold(1100, Sample::orientation(30.0, 0.0));
    assert_eq!(hand.tilt.calibration(), Calibration::Done);
}

#[test]
fn a_sensor_that_is_allowed_late_is_still_calibrated() {
    let mut hand = Hand::new(TiltOptions::DEFAULT);
    hand.hold(16_000, Sample::NO_SENSOR);
    assert_eq!(hand.tilt.calibration(), Calibration::TimedOut);
    hand.hold(1100, Sample::orientation(30.0, 0.0));
    assert_eq!(hand.tilt.calibration(), Calibration::Done);
}

#[test]
fn auto_rotation_moves_the_axes_only_if_asked_to() {
    for (follow, expected) in [(false, [0.5, 0.0]), (true, [0.0, 10.0 / 45.0])] {
        let mut hand = Hand::new(TiltOptions::DEFAULT.with_follow_screen(follow));
        hand.hold(1100, Sample::orientation(0.0, 0.0));
        let turned = Sample::orientation(0.0, 10.0).with_screen(ScreenAngle::Deg90);
        assert_near(hand.hold(1000, turned), expected, 1e-3);
    }
}

#[test]
fn health_follows_the_phone_and_the_stick_rests_without_it() {
    let mut hand = Hand::new(TiltOptions::DEFAULT);
    hand.hold(100, Sample::HEARTBEAT);
    assert_eq!(hand.health(), Health::Waiting);
    assert!(!hand.tilt.recenter(hand.now));
    hand.hold(20, Sample::orientation(0.0, 0.0));
    assert!(hand.tilt.recenter(hand.now));
    hand.hold(20, Sample::orientation(0.0, 20.0));
    assert_near(hand.hold(3000, Sample::HEARTBEAT), [1.0, 0.0], 1e-3);
    assert_eq!(hand.health(), Health::Live);
    assert_eq!(hand.hold(700, Sample::orientation(f64::NAN, 0.0)), [0.0; 2]);
    assert_eq!(hand.health(), Health::Stale);
    assert_near(hand.hold(20, Sample::orientation(0.0, -20.0)), [-1.0, 0.0], 1e-3);
    assert_eq!(hand.hold(20, Sample::NO_SENSOR), [0.0; 2]);
    assert_eq!(hand.health(), Health::NoSensor);
}

#[test]
fn the_response_shapes_any_stick() {
    let response = Response::DEFAULT.with_dead_zone(0.2);
    let x = |response: Response, push| f64::from(response.apply(push, 0.0).x);
    assert_near(
        [x(response, 0.19), x(response, 0.21), x(response, 0.6), x(response, 7.0)],
        [0., 0.0125, 0.5, 1.],
        1e-6,
    );
    assert_near(
        [x(response.with_exponent(2.0), 0.6), x(response.with_sensitivity(0.5), 1.2)],
        [0.25, 0.5],
        1e-6,
    );
    assert_eq!(response.with_invert_y(true).apply(1.0, 1.0), Stick::new(1.0, -1.0));
}

#[test]
fn keys_push_as_far_diagonally_as_straight() {
    let diagonal = Stick::from(Keys { left: true, up: true, ..Keys::default() });
    assert!(diagonal.x < 0.0 && diagonal.y > 0.0 && (diagonal.length() - 1.0).abs() < 1e-6);
    assert_eq!(Stick::from(Keys { left: true, right: true, ..Keys::default() }), Stick::CENTER);
    assert_eq!(Stick::new(0.1, 0.0).or_stronger(diagonal), diagonal);
}
