//! The functions of `include/runhost.h`, which says what each does and what its pointers must be.

#![allow(unsafe_code, clippy::missing_safety_doc, reason = "this is the C interface, and its header has the terms")]

mod events;
mod view;

use std::ffi::{CStr, CString, c_char};
use std::sync::Arc;

use runhost_client::wire::{Controls, Verbs};
use runhost_client::{Client, Event, LoadedMap, Options, Transport};

use view::{RunhostView, Views};

const NO_PREDICTION: u32 = 1;
const WEBSOCKET_ONLY: u32 = 2;
const HEADLESS: u32 = 4;

/// With all that it has lent to its caller.
pub struct RunhostClient {
    client: Client,
    event: CString,
    map: Option<Arc<LoadedMap>>,
    views: Views,
}

#[repr(C)]
pub struct RunhostInput {
    movement: [f32; 2],
    look: [f32; 2],
    keys: u32,
    abilities: u32,
    weapon: u32,
}

/// JSON has no NUL, and a name that has one ends there.
fn c_text(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn runhost_join(join_url: *const c_char, flags: u32) -> Box<RunhostClient> {
    let mut options = Options::default();
    options.transport = (flags & WEBSOCKET_ONLY != 0).then_some(Transport::WebSocket);
    (options.no_prediction, options.headless) = (flags & NO_PREDICTION != 0, flags & HEADLESS != 0);
    let client = Client::join(&unsafe { CStr::from_ptr(join_url) }.to_string_lossy(), options);
    Box::new(RunhostClient { client, event: CString::default(), map: None, views: Views::default() })
}

#[unsafe(no_mangle)]
pub extern "C" fn runhost_free(_: Option<Box<RunhostClient>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn runhost_poll(it: &mut RunhostClient) -> *const c_char {
    while let Some(event) = it.client.poll() {
        if let Event::Load(map) = &event {
            it.map = Some(map.clone());
        }
        if let Some(json) = events::json_of(&event) {
            it.event = c_text(&json);
            return it.event.as_ptr();
        }
    }
    std::ptr::null()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn runhost_file(it: &mut RunhostClient, url: *const c_char, length: *mut usize) -> *const u8 {
    let url = unsafe { CStr::from_ptr(url) }.to_string_lossy();
    let file = it.map.as_ref().and_then(|map| map.files.get(&*url));
    unsafe { length.write(file.map_or(0, |file| file.len())) };
    file.map_or(std::ptr::null(), |file| file.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn runhost_loaded(it: &mut RunhostClient) {
    it.client.loaded();
}

#[unsafe(no_mangle)]
pub extern "C" fn runhost_set_input(it: &mut RunhostClient, input: &RunhostInput) {
    let [fire, jump, interact, brake, sprint, crouch, reload] = std::array::from_fn(|bit| input.keys >> bit & 1 == 1);
    let (weapon, abilities) = (input.weapon.try_into().unwrap_or(0), input.abilities as u16);
    let verbs = Verbs { sprint, crouch, reload, weapon, abilities };
    let mut controls = Controls { fire, jump, interact, brake, verbs, ..Controls::default() };
    controls.set_axes(input.movement);
    controls.set_look(input.look[0], input.look[1]);
    it.client.set_input(controls);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn runhost_send(it: &mut RunhostClient, json: *const c_char) -> bool {
    serde_json::from_slice(unsafe { CStr::from_ptr(json) }.to_bytes()).is_ok_and(|message| it.client.send(message))
}

#[unsafe(no_mangle)]
pub extern "C" fn runhost_view(it: &mut RunhostClient) -> *const RunhostView {
    it.views.lend(it.client.view())
}
