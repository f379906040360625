//! Text on its way to C.

use std::ffi::CString;
use std::fmt;

/// A zero byte would cut the text short in C, so it becomes the replacement character.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("the zero bytes were replaced")
}

/// Appends with control characters escaped, so that a log line or an error stays one line of plain text.
pub(crate) struct Printable<'a>(pub(crate) &'a mut String);

impl fmt::Write for Printable<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            if character.is_control() {
                self.0.extend(character.escape_default());
            } else {
                self.0.push(character);
            }
        }
        Ok(())
    }
}
