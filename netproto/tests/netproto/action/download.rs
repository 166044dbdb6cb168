use std::time::Duration;

use wwm_netproto::sim::Conditions;
use wwm_netproto::{Client, ClientOptions, Status};

use super::rink::{Game, Session, TICK_RATE};
use crate::ms;

fn payload(length: u32) -> Vec<u8> {
    (0..length).map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8).collect()
}

#[test]
fn a_download_fills_the_link_resumes_and_lets_motion_pass() {
    for (bandwidth, length) in [(20_000, 600_000), (200_000, 5_000_000), (3_000_000, 20_000_000)] {
        let link = Conditions::PERFECT.with_delay(ms(40)).with_jitter(ms(20)).with_bandwidth(Some(bandwidth));
        let mut session = Session::new(1, link, 1);
        session.net.server.offer(7, payload(length));
        session.net.peers[0].client.download(7);
        let mut has_reconnected = false;
        let download = loop {
            session.frame();
            let client = &mut session.net.peers[0].client;
            assert_ne!(*client.status(), Status::Disconnected);
            let age = session.tick - client.latest_frame().map_or(0, |frame| frame.tick());
            assert!(age < TICK_RATE * 3 / 4, "motion is {age} ticks old at {bandwidth} B/s");
            if let Some(download) = client.take_download() {
                break download;
            }
            if !has_reconnected && client.download_progress().unwrap().fraction() > 0.5 {
                has_reconnected = true;
                session.net.reconnect(0);
            }
        };
        assert!(download.id == 7 && download.bytes == Some(payload(length)));
        let ideal = Duration::from_secs((length / bandwidth).into());
        assert!(session.net.now() < ideal.mul_f32(1.1) + ms(4000), "{:?} for {ideal:?}", session.net.now());
        assert!(session.net.peers[0].down.bytes_sent() < u64::from(length) * 11 / 10);
    }
}

#[test]
fn a_download_can_be_replaced_empty_or_unavailable() {
    let mut session = Session::new(1, Conditions::PERFECT.with_delay(ms(40)), 1);
    session.net.server.offer(1, payload(1_000_000));
    session.net.server.offer(2, payload(9_000));
    session.net.server.offer(3, []);
    session.net.server.offer(4, [1]);
    session.net.server.withdraw(4);
    session.net.peers[0].client.download(1);
    for (id, wanted) in [(2, Some(payload(9_000))), (3, Some(Vec::new())), (4, None)] {
        super::run(&mut session, 30);
        session.net.peers[0].client.download(id);
        super::run(&mut session, 60);
        let download = session.net.peers[0].client.take_download().unwrap();
        assert_eq!((download.id, download.bytes), (id, wanted));
    }
}

#[test]
fn a_server_without_downloads_is_noticed_by_its_pong() {
    let mut client = Client::<Game>::new([1; 16], ClientOptions::DEFAULT);
    client.connect();
    client.poll_transmit(ms(0));
    client.receive(ms(10), &crate::samples::messages(10, "server")[0]).unwrap();
    client.download(1);
    client.poll_transmit(ms(20)).unwrap();
    assert_eq!(client.take_download(), None);
    let pong_alone = [7 << 3, 21];
    client.receive(ms(30), &pong_alone).unwrap();
    assert_eq!(client.take_download().unwrap().bytes, None);
}
