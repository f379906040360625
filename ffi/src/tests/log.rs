use std::ffi::CStr;

use super::{get, ok, take_turn};
use crate::api::enums::TwLogLevel;
use crate::api::log::{tw_log_poll, tw_log_set_level};
use crate::runtime::log_queue::MAX_LINES;

fn poll() -> Vec<(TwLogLevel, String)> {
    let batch = get(|batch| unsafe { tw_log_poll(batch) });
    let lines = (0..batch.count).map(|index| {
        let line = unsafe { *batch.first.byte_add((index * batch.stride) as usize) };
        let text = unsafe { CStr::from_ptr(line.text) }.to_str().unwrap();
        assert_eq!(text.len(), line.text_size as usize);
        (line.level, text.to_owned())
    });
    lines.collect()
}

#[test]
fn lines_come_once_by_level_and_as_plain_text() {
    let _turn = take_turn();
    ok(tw_log_set_level(TwLogLevel::Info as u32));
    poll();
    tracing::debug!("too fine");
    tracing::info!(peer = 7, text = %"a\n\x1b[2J\0", "kicked");
    assert_eq!(poll(), [(TwLogLevel::Info, r"kicked peer=7 text=a\n\u{1b}[2J\u{0}".to_owned())]);
    assert_eq!(poll(), []);
    ok(tw_log_set_level(TwLogLevel::Warn as u32));
}

#[test]
fn an_unread_log_stops_growing_and_says_what_it_lost() {
    let _turn = take_turn();
    ok(tw_log_set_level(TwLogLevel::Warn as u32));
    poll();
    (0..MAX_LINES + 5).for_each(|number| tracing::warn!(number));
    let lines = poll();
    assert_eq!((lines.len(), lines[0].1.as_str()), (MAX_LINES + 1, "number=0"));
    assert!(lines[MAX_LINES].1.starts_with("5 log lines were dropped"));
}
