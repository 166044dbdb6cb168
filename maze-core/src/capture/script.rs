//! The JavaScript that runs in the captured page.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::CaptureError;
use super::tab::{Tab, text};
use crate::text::printable;

/// Runs in the page's own context, before the page's scripts.
pub(super) const HOOKS: &str = include_str!("script/hooks.js");

/// Each comes after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("script/dom.js"),
    include_str!("script/overlays.js"),
    include_str!("script/readiness.js"),
    include_str!("script/settling.js"),
    include_str!("script/survey.js"),
    include_str!("script/scrolling.js"),
];

/// The modules in one document, in a JavaScript context that the page cannot tamper with.
pub(super) struct Script {
    context: Value,
}

impl Script {
    pub(super) fn inject(tab: &mut Tab<'_>) -> Result<Self, CaptureError> {
        // A document that arrives just now may be injected twice, and a name that is used again is the same context.
        let world = json!({"frameId": tab.frame, "worldName": format!("wwm-{}", tab.navigations)});
        let script =
            Self { context: tab.call("Page.createIsolatedWorld", world)?["executionContextId"].take() };
        // DevTools evaluates no modules, so they become one script.
        let lines =
            MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
        let source: Vec<_> = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
        script.call::<Value>(tab, &source.join("\n"))?;
        Ok(script)
    }

    /// Evaluates an expression, and waits for it if it is a promise.
    pub(super) fn call<T: DeserializeOwned>(&self, tab: &mut Tab<'_>, call: &str) -> Result<T, CaptureError> {
        let params = json!({"expression": call, "contextId": self.context, "awaitPromise": true, "returnByValue": true});
        let mut reply = tab.call("Runtime.evaluate", params)?;
        let failed =
            |problem: &str| CaptureError::Browser(printable(&format!("cannot examine the page: {problem}")));
        if let Some(exception) = reply.get("exceptionDetails") {
            return Err(failed(&text(&exception["exception"]["description"])));
        }
        serde_json::from_value(reply["result"]["value"].take()).map_err(|error| failed(&error.to_string()))
    }
}
