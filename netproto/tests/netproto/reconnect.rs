use std::time::Duration;

use wwm_netproto::{
    Client, ClientId, ClientOptions, ConnectionId, LinkAction, Reconnector, Server, ServerOptions, Transmit,
};

use crate::{History, Ledger, ms};

struct Rig {
    link: Reconnector,
    client: Client<Ledger>,
    server: Server<Ledger>,
}

impl Rig {
    fn new(transports: usize) -> Self {
        Self {
            link: Reconnector::new().with_transports(transports),
            client: Client::new([1; 16], ClientOptions::DEFAULT),
            server: Server::new(ServerOptions::DEFAULT),
        }
    }

    fn actions(&mut self, now: Duration) -> Vec<LinkAction> {
        std::iter::from_fn(|| self.link.poll(now, &mut self.client)).collect()
    }

    fn open(&mut self, now: Duration) {
        self.link.opened(&mut self.client);
        self.server.connect(now, ConnectionId(0));
        self.exchange(now);
    }

    fn exchange(&mut self, now: Duration) {
        while let Some(bytes) = self.client.poll_transmit(now) {
            self.server.receive(now, ConnectionId(0), &bytes).unwrap();
        }
        for transmit in self.server.flush(now, |_| History::default()) {
            if let Transmit::Send(_, bytes) = transmit {
                self.link.receive(now, &mut self.client, &bytes);
            }
        }
    }
}

const fn open(transport: usize) -> LinkAction {
    LinkAction::Open { transport }
}

#[test]
fn retries_slow_down_and_a_welcome_resets_them() {
    let mut rig = Rig::new(1);
    let mut now = ms(0);
    for delay in [250, 500, 1000, 2000, 4000, 4000] {
        assert_eq!(rig.actions(now), [open(0)]);
        rig.link.closed(now, &mut rig.client, "refused");
        assert_eq!(rig.actions(now + ms(delay - 1)), [LinkAction::Close]);
        now += ms(delay);
        assert_eq!((rig.link.poll_timeout(), rig.link.error()), (Some(now), Some("refused")));
    }
    assert_eq!(rig.actions(now), [open(0)]);
    rig.open(now);
    assert_eq!((rig.link.poll_timeout(), rig.link.error()), (None, None));
    rig.link.receive(now, &mut rig.client, &[0xff]);
    assert_eq!(rig.actions(now + ms(250)), [LinkAction::Close, open(0)]);
}

#[test]
fn a_transport_that_hangs_gives_way_and_the_one_that_worked_is_kept() {
    let mut rig = Rig::new(2);
    assert_eq!(rig.actions(ms(0)), [open(0)]);
    assert_eq!(rig.actions(ms(1999)), []);
    assert_eq!(rig.actions(ms(2000)), [LinkAction::Close, open(1)]);
    assert_eq!(rig.link.error(), None);
    rig.open(ms(2100));

    // The ping goes unanswered.
    while rig.client.poll_transmit(ms(3000)).is_some() {}
    assert_eq!(rig.client.poll_transmit(ms(8001)), None);
    assert_eq!(rig.actions(ms(8001)), [LinkAction::Close]);
    assert_eq!(rig.actions(ms(8251)), [open(1)]);
}

#[test]
fn a_refusal_ends_it() {
    let mut rig = Rig::new(1);
    rig.actions(ms(0));
    rig.open(ms(0));
    rig.server.dismiss(ClientId(0), "closed today");
    rig.exchange(ms(10));
    rig.link.closed(ms(10), &mut rig.client, "the connection was lost");
    assert_eq!(rig.actions(ms(10)), [LinkAction::Close]);
    assert_eq!((rig.actions(ms(60_000)), rig.link.error()), (vec![], Some("closed today")));
}
