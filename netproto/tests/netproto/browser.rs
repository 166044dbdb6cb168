//! The pages, in Chromium.

#[path = "../../examples/skirmish/host/mod.rs"]
mod skirmish;

use wwm_netproto::relay::{Join, PeerEvent, Relay, Role};

use crate::node;
use crate::relay::{find, loopback, seat};

#[test]
#[ignore = "needs Chromium, node and playwright-core"]
fn the_skirmish_survives_a_reload_in_mid_animation() {
    let mut host = skirmish::Host::start(([127, 0, 0, 1], 0).into()).unwrap();
    let mut browser = node("tests/browser/skirmish.js").arg(host.url()).spawn().unwrap();
    while browser.try_wait().unwrap().is_none() {
        host.step();
    }
    assert!(browser.wait().unwrap().success());
}

#[test]
#[ignore = "needs Chromium, node and playwright-core"]
fn the_ready_made_page_sends_tilt_touch_and_buttons() {
    let relay = Relay::start(loopback()).unwrap();
    let mut screen = relay.peer(Role::Screen, Join::New, || {}).unwrap();
    let link = seat(&mut screen).link(&relay.urls()[0]);
    let mut browser = node("tests/browser/controller.js").arg(link).spawn().unwrap();
    let tilt = [r#""user_agent":"Mozilla"#, r#""x":0,"y":0.41,"#, r#""recenters":1"#];
    for wanted in [r#""x":1,"y":0,"#].into_iter().chain(tilt).chain([r#""a_presses":1"#]) {
        find(&mut screen, |event| {
            matches!(event, PeerEvent::Message(_, text) if text.contains(wanted)).then_some(())
        });
    }
    assert!(browser.wait().unwrap().success());
}
