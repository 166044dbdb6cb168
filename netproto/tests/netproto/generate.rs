use wwm_netproto::generate::{Constants, GenerateError};

#[test]
fn text_stays_text_and_bad_names_are_refused() {
    let module = Constants::new()
        .text("MOTTO", "\"</script>\n😀\\")
        .number("FAR", f32::NEG_INFINITY)
        .to_javascript()
        .unwrap();
    assert!(
        module.contains(r#"MOTTO = "\u0022\u003c/script>\u000a\ud83d\ude00\u005c";"#)
            && module.contains("= -Infinity;")
    );
    for name in ["", "2fast", "a-b", "class", "x = 1; y"] {
        assert!(matches!(Constants::new().flag(name, true).to_javascript(), Err(GenerateError::BadName(_))));
        assert!(Constants::new().enumeration("Kind", [(name, 1)]).to_javascript().is_err());
    }
    assert!(matches!(
        Constants::new().flag("A", true).number("A", 1).to_javascript(),
        Err(GenerateError::Duplicate(_))
    ));
}

#[cfg(feature = "build")]
mod protos {
    use std::fs;

    use wwm_netproto::generate::{Constants, Protos};
    use wwm_netproto::{ClientOptions, Effect, Payload, PlaybackOptions};

    use crate::{assert_current, package_file};

    #[test]
    fn the_browser_clients_schemas_and_limits_are_current() {
        let protos =
            Protos::compile(package_file("proto"), ["wwm/effect.proto", "wwm/stream.proto"]).unwrap();
        let client = ClientOptions::DEFAULT;
        let playback = PlaybackOptions::DEFAULT;
        let constants = Constants::new()
            .number("WIRE_VERSION", wwm_netproto::WIRE_VERSION)
            .number("MAX_SERVER_MESSAGE", wwm_netproto::MAX_SERVER_MESSAGE as f64)
            .number("MAX_COMMAND", wwm_netproto::MAX_COMMAND as f64)
            .number("MAX_PACKET_ITEMS", wwm_netproto::MAX_PACKET_ITEMS as f64)
            .number("MAX_PENDING", client.max_pending as f64)
            .number("PING_INTERVAL", client.ping_interval.as_millis() as f64)
            .number("TIMEOUT", client.timeout.as_millis() as f64)
            .number("HURRY_AFTER", playback.hurry_after.as_millis() as f64)
            .number("HURRY_SPEED", playback.hurry_speed)
            .number("SKIP_AFTER", playback.skip_after.as_millis() as f64)
            .number("GRACE", playback.grace.as_millis() as f64);
        assert_current("js/wire.js", &constants.protos(&protos).to_javascript().unwrap());
    }

    #[test]
    fn the_streams_messages_are_current() {
        let out = tempfile::tempdir().unwrap();
        Protos::compile(package_file("proto"), ["wwm/stream.proto"]).unwrap().write_rust(&out).unwrap();
        let rust = fs::read_to_string(out.path().join("wwm.stream.rs")).unwrap();
        assert_current("src/wire/generated.rs", &rust.replace("::wwm_netproto::prost", "::prost"));
    }

    #[test]
    fn the_skirmishs_messages_are_current() {
        let protos = Protos::compile(package_file("examples/skirmish"), ["skirmish.proto"]).unwrap();
        let out = tempfile::tempdir().unwrap();
        protos.write_rust(&out).unwrap();
        assert_current(
            "examples/skirmish/host/skirmish.rs",
            &fs::read_to_string(out.path().join("skirmish.rs")).unwrap(),
        );
        assert_current(
            "examples/skirmish/web/skirmish.js",
            &Constants::new().protos(&protos).to_javascript().unwrap(),
        );
    }

    #[test]
    fn a_mistake_in_a_proto_file_is_located() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("game.proto"), "syntax = \"proto3\";\nmessage A { Missing b = 1; }")
            .unwrap();
        let error = Protos::compile(folder.path(), ["game.proto"]).unwrap_err().to_string();
        assert!(error.contains("game.proto:2") && error.contains("Missing"), "{error}");
    }

    #[derive(PartialEq, prost::Message)]
    struct Everything {
        #[prost(int32, tag = "1")]
        int: i32,
        #[prost(sint64, tag = "2")]
        long_one: i64,
        #[prost(uint64, tag = "3")]
        huge: u64,
        #[prost(float, repeated, tag = "4")]
        floats: Vec<f32>,
        #[prost(sfixed64, tag = "5")]
        fixed: i64,
        #[prost(string, repeated, tag = "6")]
        names: Vec<String>,
        #[prost(bool, optional, tag = "7")]
        maybe: Option<bool>,
        #[prost(btree_map = "string, message", tag = "3000")]
        by_name: std::collections::BTreeMap<String, Effect>,
    }

    #[test]
    #[ignore = "needs node"]
    fn javascript_codes_every_kind_of_field_as_prost_does() {
        let folder = tempfile::tempdir().unwrap();
        let proto = r#"syntax = "proto3"; import "wwm/effect.proto";
            message Everything { int32 int = 1; sint64 long_one = 2; uint64 huge = 3; repeated float floats = 4;
                sfixed64 fixed = 5; repeated string names = 6; optional bool maybe = 7;
                map<string, wwm.effect.Effect> by_name = 3000; }"#;
        fs::write(folder.path().join("all.proto"), proto).unwrap();
        let protos = Protos::compile(folder.path(), ["all.proto"]).unwrap();
        let message = Everything {
            int: -3,
            long_one: i64::MIN,
            huge: u64::MAX,
            floats: vec![1.5, -0.25],
            fixed: -7,
            names: vec![String::new(), "é😀".into()],
            maybe: Some(false),
            by_name: [("a".into(), Effect::new(2).with_value(i32::MIN))].into(),
        };
        let check = r#"
            import assert from "node:assert/strict";
            const effect = { kind: 2, target: 0, place: 0, value: -(2 ** 31), subtype: 0 };
            const message = { int: -3, longOne: -(2n ** 63n), huge: 2n ** 64n - 1n, floats: [1.5, -0.25], fixed: -7n,
                names: ["", "é😀"], maybe: false, byName: [{ key: "a", value: effect }] };
            assert.deepEqual(decode(Everything, Uint8Array.from(bytes)), message);
            assert.deepEqual([...encode(Everything, message)], bytes);"#;
        let schemas = Constants::new().protos(&protos).to_javascript().unwrap();
        let script =
            format!("{}{schemas}const bytes = {:?};{check}", wwm_netproto::js::PROTOBUF, message.to_bytes());
        let path = folder.path().join("check.mjs");
        fs::write(&path, script).unwrap();
        assert!(crate::node(path.to_str().unwrap()).status().unwrap().success());
    }
}
