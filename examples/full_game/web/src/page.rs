//! What the page does for the game. None of it may call the `Guest` back before it returns.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `Shell` in `page/shell.js`.
    pub type Page;

    /// Returns the token of the player's seat.
    #[wasm_bindgen(method, js_name = enterRoom)]
    pub fn enter_room(this: &Page, is_own: bool) -> Vec<u8>;
    #[wasm_bindgen(method, js_name = leaveRoom)]
    pub fn leave_room(this: &Page);
    /// Connects by one of the `TRANSPORTS` of netproto's `link.js`.
    #[wasm_bindgen(method)]
    pub fn dial(this: &Page, transport: usize);
    #[wasm_bindgen(method)]
    pub fn send(this: &Page, bytes: Vec<u8>);
    #[wasm_bindgen(method, js_name = hasDatagrams)]
    pub fn has_datagrams(this: &Page) -> bool;
    #[wasm_bindgen(method, js_name = sendDatagram)]
    pub fn send_datagram(this: &Page, bytes: Vec<u8>);
    #[wasm_bindgen(method, js_name = hangUp)]
    pub fn hang_up(this: &Page);
    /// Has a worker call `unpack`, in place of any earlier call, and answers with `Guest::unpacked` or `Guest::failed`.
    #[wasm_bindgen(method)]
    pub fn unpack(this: &Page, transfer: Vec<u8>);
    #[wasm_bindgen(method, js_name = cancelUnpack)]
    pub fn cancel_unpack(this: &Page);
    /// Has a worker run a `Match` in place of any other. Its messages go to `Guest::hear_match`.
    #[wasm_bindgen(method, js_name = startMatch)]
    pub fn start_match(this: &Page, stage: String, setup: Vec<u8>);
    #[wasm_bindgen(method, js_name = tellMatch)]
    pub fn tell_match(this: &Page, bytes: Vec<u8>);
    #[wasm_bindgen(method, js_name = pauseMatch)]
    pub fn pause_match(this: &Page, is_paused: bool);
    /// A match that `is_kept` is answered with `Guest::match_ended`.
    #[wasm_bindgen(method, js_name = endMatch)]
    pub fn end_match(this: &Page, is_kept: bool);
    #[wasm_bindgen(method, js_name = tellPhone)]
    pub fn tell_phone(this: &Page, peer: f64, text: &str);
    #[wasm_bindgen(method, js_name = saveSettings)]
    pub fn save_settings(this: &Page, json: &str);

    /// Has `page/site.js` do a job, whose details are JSON.
    #[wasm_bindgen(method)]
    pub fn work(this: &Page, job: &str, details: &str, bytes: Vec<u8>);

    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    pub fn date() -> f64;

    #[wasm_bindgen(js_namespace = console, js_name = error)]
    pub fn report(text: &str);
}
