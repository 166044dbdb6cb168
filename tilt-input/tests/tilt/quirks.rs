use wwm_tilt_input::{Gravity, Quirks, Sample};

use crate::assert_near;

#[track_caller]
fn assert_means(quirks: Quirks, reported: [f64; 2], specified: [f64; 2]) {
    assert_near(quirks.correct_angles(reported[0], reported[1]), specified, 1e-12);
    let gravity = |[beta, gamma]: [f64; 2], quirks| Sample::orientation(beta, gamma).gravity(quirks).unwrap();
    assert!(gravity(reported, quirks).degrees_to(gravity(specified, Quirks::NONE)) < 1e-9);
}

#[test]
fn android_gamma_wrap() {
    assert_means(Quirks::ANDROID_GAMMA_WRAP, [20.0, 200.0], [160.0, 20.0]);
    assert_means(Quirks::ANDROID_GAMMA_WRAP, [20.0, 30.0], [20.0, 30.0]);
}

#[test]
fn nexus_10_swap() {
    assert_means(Quirks::NEXUS_10_SWAP, [10.0, 35.0], [35.0, 10.0]);
}

#[test]
fn old_ios_ranges() {
    assert_means(Quirks::OLD_IOS_RANGES, [20.0, 150.0], [160.0, -30.0]);
    assert_means(Quirks::OLD_IOS_RANGES, [-20.0, -150.0], [-160.0, 30.0]);
}

#[test]
fn old_firefox_signs() {
    assert_means(Quirks::OLD_FIREFOX_SIGNS, [-30.0, 5.0], [30.0, -5.0]);
}

#[test]
fn ios_motion_sign() {
    assert_eq!(Sample::motion([0.0, 0.0, -9.8]).gravity(Quirks::IOS_MOTION_SIGN), Some(Gravity::FACE_UP));
    assert_eq!(Sample::motion([0.0, 0.0, 9.8]).gravity(Quirks::NONE), Some(Gravity::FACE_UP));
    assert_means(Quirks::IOS_MOTION_SIGN, [30.0, 5.0], [30.0, 5.0]);
}

#[test]
fn old_browsers_get_their_quirks() {
    let wrap = Quirks::ANDROID_GAMMA_WRAP;
    for (agent, quirks) in [
        ("(Linux; Android 4.2.2; Nexus 4 Build/JDQ39) AppleWebKit/537.31 Chrome/26.0.1410.58 Mobile", wrap),
        (
            "(Linux; U; Android 4.0.3; en-us; GT-I9100) AppleWebKit/534.30 Version/4.0 Mobile Safari/534.30",
            wrap,
        ),
        ("(Linux; Android 4.2.2; Nexus 10 Build/JDQ39) Chrome/26.0.1410.58", wrap | Quirks::NEXUS_10_SWAP),
        ("(Android; Mobile; rv:20.0) Gecko/20.0 Firefox/20.0", Quirks::OLD_FIREFOX_SIGNS),
        (
            "(iPad; CPU OS 6_1 like Mac OS X) AppleWebKit/536.26",
            Quirks::OLD_IOS_RANGES | Quirks::IOS_MOTION_SIGN,
        ),
    ] {
        assert_eq!(Quirks::from_user_agent(agent), quirks, "{agent}");
    }
}

#[test]
fn modern_browsers_get_no_old_quirk() {
    let ios = Quirks::IOS_MOTION_SIGN;
    for (agent, quirks) in [
        ("(Linux; Android 10; K) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36", Quirks::NONE),
        (
            "(Linux; Android 5.1.1; Nexus 10) AppleWebKit/537.36 Chrome/95.0.4638.74 Safari/537.36",
            Quirks::NONE,
        ),
        ("(Linux; Android 14; SM-S918B) SamsungBrowser/25.0 Chrome/121.0.0.0 Mobile", Quirks::NONE),
        ("(Android 15; Mobile; rv:140.0) Gecko/140.0 Firefox/140.0", Quirks::NONE),
        (
            "(Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36",
            Quirks::NONE,
        ),
        ("(Windows Phone 8.1; Android 4.0; ARM) like iPhone OS 7_0_3 Mac OS X", Quirks::NONE),
        ("Android Chrome/ Firefox/", Quirks::NONE),
        ("", Quirks::NONE),
        ("(iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 FxiOS/40.0 Mobile/15E148", ios),
        ("(Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/26.0 Safari/605.1.15", ios),
    ] {
        assert_eq!(Quirks::from_user_agent(agent), quirks, "{agent}");
    }
}
