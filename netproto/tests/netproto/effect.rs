//! `Effect` is coded by hand, and must not differ from what prost makes of `effect.proto`.

use proptest::prelude::*;
use prost::Message;
use wwm_netproto::Effect;

#[derive(Clone, PartialEq, Message)]
struct Generated {
    #[prost(int32, tag = "1")]
    kind: i32,
    #[prost(sint32, tag = "2")]
    target: i32,
    #[prost(sint32, tag = "3")]
    place: i32,
    #[prost(sint32, tag = "4")]
    value: i32,
    #[prost(sint32, tag = "5")]
    subtype: i32,
}

impl From<Generated> for Effect {
    fn from(Generated { kind, target, place, value, subtype }: Generated) -> Self {
        Self { kind, target, place, value, subtype }
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn it_is_written_and_read_as_prost_would(
        [kind, target, place, value, subtype] in prop::array::uniform5(prop_oneof![-1..2, -130..130, -17_000..17_000, any::<i32>()]),
        tail in prop::collection::vec(prop_oneof![any::<u8>(), (0..7u8).prop_map(|number| number << 3)], 0..5),
    ) {
        let generated = Generated { kind, target, place, value, subtype };
        let effect = Effect::from(generated.clone());
        let mut bytes = generated.encode_to_vec();
        prop_assert_eq!((effect.encode_to_vec(), effect.encoded_len()), (bytes.clone(), bytes.len()));
        prop_assert_eq!(Effect::decode(&*bytes), Ok(effect));
        bytes.extend(tail);
        prop_assert_eq!(Effect::decode(&*bytes).ok(), Generated::decode(&*bytes).ok().map(Effect::from));
    }
}
