//! A recording that is accepted can be verified and watched.
//!
//! An input is a file without its header, which is added here with the right checksum. Stages have a target of
//! their own, so every take is given the same one.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use glam::Vec2;
use wwm_game_screen::{Event, Interface, LoadedStage, Screen, Settings};
use wwm_game_sim::{Command, Mode, Recording, Setup, Trial};
use wwm_maze_core::image::RgbaImage;
use wwm_maze_core::{Stage, TexturedStage};
use wwm_netproto::prost::encoding::{WireType, decode_key, decode_varint, encode_key, encode_varint};

use crate::Dice;
use crate::stage::VARIED;

const HEADER: usize = 16;

static LEVEL: LazyLock<Arc<LoadedStage>> = LazyLock::new(|| {
    let textured = TexturedStage { stage: Stage::from_json(VARIED).unwrap(), texture: RgbaImage::new(1, 1) };
    Arc::new(LoadedStage::new(textured).unwrap())
});

thread_local! {
    static INTERFACE: RefCell<Interface> = RefCell::default();
}

/// A third of a second of each mode, with the effects of a whole run crowded into it.
pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let seed = |(mode, players)| {
        let mut take =
            Trial::run_with(&LEVEL.prepared, &Setup::new(mode, vec!["Zoë"; players])).unwrap().take;
        for moment in &mut take.moments {
            moment.tick = moment.tick * 40 / take.ticks;
        }
        take.commands.truncate(8);
        let mut last = Command::steer(0, Some(Vec2::X)).with_jump(true).with_retire(true);
        last.tick = 36;
        take.commands.push(last);
        take.motion.truncate(11);
        take.ticks = 40;
        take.stage = Vec::new();
        Recording::new(vec![take]).to_file().split_off(HEADER)
    };
    [(Mode::Solo, 1), (Mode::Practice, 1), (Mode::Race, 3)].map(seed).into()
}

pub(crate) fn run(body: &[u8]) {
    let file = [b"WWMREC\r\n\x01\0\0\0".as_slice(), &crc32fast::hash(body).to_le_bytes(), body].concat();
    let Ok(recording) = Recording::from_file(&file) else { return };
    assert_eq!(Recording::from_file(&recording.to_file()).unwrap(), recording);

    let mut screen = Screen::new(Settings::default(), "en");
    screen.watch();
    for mut take in recording.takes {
        take.stage = VARIED.into();
        assert!(matches!(take.verify(), Ok(_) | Err(wwm_game_sim::Error::Setup)));
        screen.handle(Event::Replay(Arc::clone(&LEVEL), Box::new(take)));
    }
    for frame in 0..24 {
        let now = Duration::from_millis(frame * frame * 8);
        // Laying out is slow, so most frames do without.
        if frame == 3 || frame == 9 {
            let mut output =
                INTERFACE.with_borrow_mut(|it| it.run(Default::default(), &mut screen, now, &[]));
            output.textures_delta.clear();
        }
        screen.update(now);
        screen.soundscape();
        while screen.poll_request().is_some() {}
    }
}

#[derive(Clone)]
enum Field {
    Number(u64),
    Bytes(Vec<u8>),
}

/// Changes one field at any depth of a protobuf message, and mends the lengths around it.
pub(crate) fn mutate(mut bytes: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    let mut fields = Vec::new();
    while !bytes.is_empty() {
        let (tag, wire_type) = decode_key(&mut bytes).ok()?;
        let length = match wire_type {
            WireType::Varint => {
                fields.push((tag, wire_type, Field::Number(decode_varint(&mut bytes).ok()?)));
                continue;
            }
            WireType::ThirtyTwoBit => 4,
            WireType::SixtyFourBit => 8,
            _ => decode_varint(&mut bytes).ok()? as usize,
        };
        fields.push((tag, wire_type, Field::Bytes(bytes.split_off(..length)?.into())));
    }

    let small = dice.below(24) as u64;
    let number = dice.pick(&[small, small, small, 1000, (1 << 31) - 1, 1 << 31, u32::MAX.into(), !1]);
    let chosen = dice.below(fields.len());
    match (dice.below(12), fields.get_mut(chosen)) {
        (0, _) | (_, None) => {
            fields.push((1 + dice.below(13) as u32, WireType::Varint, Field::Number(number)))
        }
        (1, _) => dice.rearrange(&mut fields),
        (_, Some((.., Field::Number(old)))) => *old = number,
        (_, Some((_, wire_type, Field::Bytes(inner)))) => match mutate(inner, dice) {
            Some(changed) if *wire_type == WireType::LengthDelimited => *inner = changed,
            _ => {
                let at = dice.below(inner.len());
                *inner.get_mut(at)? ^= 1 << dice.below(8);
            }
        },
    }

    let mut out = Vec::new();
    for (tag, wire_type, field) in fields {
        encode_key(tag, wire_type, &mut out);
        match field {
            Field::Number(number) => encode_varint(number, &mut out),
            Field::Bytes(inner) => {
                if wire_type == WireType::LengthDelimited {
                    encode_varint(inner.len() as u64, &mut out);
                }
                out.extend(inner);
            }
        }
    }
    Some(out)
}
