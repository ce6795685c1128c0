//! The clipboard on Windows. `clip.exe` would guess the text's encoding.

/// Returns whether the clipboard took the text.
pub fn copy(text: &str) -> bool {
    clipboard_win::set_clipboard_string(text).is_ok()
}

/// The text on the clipboard.
pub fn paste() -> Option<String> {
    clipboard_win::get_clipboard_string().ok()
}

/// What `doctor` calls it.
pub fn usable_tool() -> Option<&'static str> {
    Some("the Windows clipboard")
}
