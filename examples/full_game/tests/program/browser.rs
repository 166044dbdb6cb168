//! Chromium, as a phone and a desktop. `WWM_SCREENSHOTS` names a folder for their pictures.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::program::Running;

pub(crate) struct Browser(Running);

impl Browser {
    pub(crate) fn start(options: &[&str]) -> Self {
        let driver = concat!(env!("CARGO_MANIFEST_DIR"), "/screen/phone/tests/driver.js");
        Self(Running::start(Command::new("node").arg(driver).args(options).stdin(Stdio::piped())))
    }

    /// Runs the body of a function that has the driver's `phone` and `desk`.
    #[track_caller]
    pub(crate) fn run(&mut self, script: &str) -> Value {
        writeln!(self.0.0.stdin.as_mut().unwrap(), "{}", Value::from(script)).unwrap();
        let mut answer: Value = serde_json::from_str(&self.0.line()).unwrap();
        assert!(answer["error"].is_null(), "{script}: {}", answer["error"]);
        answer["value"].take()
    }
}

impl Drop for Browser {
    /// The end of its input makes the driver close Chromium.
    fn drop(&mut self) {
        drop(self.0.0.stdin.take());
        _ = self.0.1.recv_timeout(crate::program::PATIENCE);
    }
}
