//! Text as people type and save it.

/// The line, from 1, where a file stops being text.
#[derive(Debug, PartialEq, Eq)]
pub struct NotText(pub usize);

impl NotText {
    pub const ADVICE: &str = "this line is not UTF-8 text; save the file as UTF-8";
}

/// UTF-8, or UTF-16 with its mark; any line ends.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String, NotText> {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n");
    match text.find(|c| c == '\0' || had_errors && c == char::REPLACEMENT_CHARACTER) {
        Some(at) => Err(NotText(text[..at].matches('\n').count() + 1)),
        None => Ok(text),
    }
}

/// Letters and digits of any script, with their marks; `-` and `_`.
pub(crate) fn is_name(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || c == '-' || unicode_ident::is_xid_continue(c))
}

/// Why a line of TOML that looks right can't be read.
pub(crate) fn hidden_cause(line: &str, complaint: &str) -> Option<String> {
    if line.contains('\\') && (complaint.contains("escape") || complaint.contains("unicode")) {
        return Some(BACKSLASH.to_owned());
    }
    let strange = outside_strings(line).chars().filter(|c| !c.is_ascii()).collect::<Vec<_>>();
    let is_blank = |c: &&char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}');
    if let Some(quote) = strange.iter().find(|c| SMART_QUOTES.contains(**c)) {
        Some(format!("{quote} is a smart quote; type a plain \" instead"))
    } else if let Some(blank) = strange.iter().find(is_blank) {
        Some(format!("there is a no-break or invisible space (U+{:04X}); type a plain one instead", u32::from(*blank)))
    } else if let Some(dash) = strange.iter().find(|c| "−–—".contains(**c)) {
        Some(format!("{dash} is a typographic dash; type a plain - instead"))
    } else {
        strange.first().map(|_| "a key or text with letters beyond A to Z goes in quotes".to_owned())
    }
}

pub(crate) const SMART_QUOTES: &str = "“”„‘’‚«»";
pub const BACKSLASH: &str = "between double quotes a backslash starts an escape; write a path with / instead";

/// The line without its comment, and without those strings that are closed.
fn outside_strings(mut line: &str) -> String {
    let mut outside = String::new();
    while let Some(start) = line.find(['"', '\'', '#']) {
        let (opening, rest) = line[start..].split_at(1);
        outside += &line[..start];
        line = match rest.split_once(opening) {
            _ if opening == "#" => "",
            Some((_, after)) => after,
            None => rest,
        };
    }
    outside + line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_however_it_was_saved_or_its_first_bad_line_is_named() {
        let utf16: Vec<u8> = "\u{feff}É\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [&b"\xef\xbb\xbf\xc3\x89\r\nb"[..], b"\xc3\x89\rb", &utf16] {
            assert_eq!(decode_text(bytes).unwrap(), "É\nb");
        }
        assert_eq!(decode_text(b"name = '\xc3\x89quipe'\r\n\r\n# caf\xe9\n"), Err(NotText(3)));
        assert_eq!(decode_text(b"a\0=\0"), Err(NotText(1)));
    }

    #[test]
    fn names_may_be_in_any_script() {
        assert!(["द्वार", "cafe\u{301}", "门", "gate-2_b", "می\u{200c}خانه"].into_iter().all(is_name));
        assert!(!["a b", "a.b", "a\u{a0}b", "<a>"].into_iter().any(is_name));
    }

    #[test]
    fn what_a_word_processor_does_to_toml_is_named() {
        let lines = [
            "id = “heist”",
            "id = \"heist” # it’s",
            "id\u{a0}= 'a “b”'",
            r#"yard = "maps\yard.glb""#,
            r#"yard = "C:\Users\ann\yard.glb""#,
            "at = –1",
            "[props.द्वार]",
            "title = 'é' x # ’",
        ];
        let problem =
            |line: &str| crate::form::read("m", line.as_bytes(), |_, root| root.abandon()).unwrap_err().to_string();
        insta::assert_snapshot!(lines.map(problem).join("\n"), @r#"
        m:1:6: “ is a smart quote; type a plain " instead
        m:1:20: ” is a smart quote; type a plain " instead
        m:1:3: there is a no-break or invisible space (U+00A0); type a plain one instead
        m:1:14: between double quotes a backslash starts an escape; write a path with / instead
        m:1:13: between double quotes a backslash starts an escape; write a path with / instead
        m:1:6: – is a typographic dash; type a plain - instead
        m:1:8: a key or text with letters beyond A to Z goes in quotes
        m:1:13: unexpected key or value, expected newline, `#`
        "#);
    }
}
