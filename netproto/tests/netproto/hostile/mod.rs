//! Arbitrary bytes never panic a decoder, or make it allocate beyond the limits.

mod decoders;

use proptest::prelude::*;
use wwm_netproto::{
    ConnectionId, DecodeError, Effect, MAX_CLIENT_MESSAGE, MAX_PACKET_ITEMS, Motion, MotionDecoder,
    MotionFormat, Packet, Payload, Server, ServerOptions,
};

use crate::{Ledger, ms, seeded};

/// Small numbers are keys and lengths, so they get further than uniform noise does.
fn bytes() -> impl Strategy<Value = Vec<u8>> {
    let byte =
        prop_oneof![any::<u8>(), 0..6u8, (1..10u8, 0..2u8).prop_map(|(tag, wire)| (tag << 3) | (wire * 2))];
    prop::collection::vec(byte, 0..400)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn noise_is_refused_cheaply(bytes in bytes()) {
        for decoder in [decoders::packet, decoders::motion, decoders::stream, decoders::datagram] {
            prop_assert!(allocation_counter::measure(|| decoder(&bytes)).bytes_max < 1 << 20);
        }
    }
}

#[test]
fn counts_beyond_the_limits_are_refused_before_they_cost_memory() {
    let empty_effects = [0x12, 0].repeat(1 << 20);
    let cost = allocation_counter::measure(|| {
        assert!(matches!(Packet::<Effect>::read(&empty_effects), Err(DecodeError::TooLarge { .. })));
    });
    assert!(cost.bytes_max as usize <= 2 * MAX_PACKET_ITEMS * size_of::<Effect>());

    let huge_frame = [0x7e, 0xff, 0xff, 0xff, 0x3f, 0, 0, 0, 0];
    let result = MotionDecoder::new(MotionFormat::DEFAULT).decode(&huge_frame, &mut Motion::default());
    assert!(matches!(result, Err(DecodeError::TooLarge { .. })), "{result:?}");

    let mut server = Server::<Ledger>::new(ServerOptions::DEFAULT);
    server.connect(ms(0), ConnectionId(0));
    let result = server.receive(ms(0), ConnectionId(0), &vec![0; MAX_CLIENT_MESSAGE + 1]);
    assert!(matches!(result, Err(DecodeError::TooLarge { .. })));
}
