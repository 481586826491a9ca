//! The lines of a stream, however it was saved, each delivered as soon as it is complete.

use std::io::{self, BufRead, Read};

use grundy_core::text;

/// The longest line: room for a million numbers of sixty digits.
const MAX_LINE_BYTES: usize = 64 << 20;

pub struct Lines<R> {
    input: R,
    /// The rest of a UTF-16 stream, which comes from a file and so can be decoded in one piece.
    decoded: Option<std::vec::IntoIter<String>>,
    has_started: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Lines<R> {
        Lines { input, decoded: None, has_started: false }
    }

    /// The next line. The `\n` of a `\r\n` gives a blank line of its own.
    fn read(&mut self) -> io::Result<Option<String>> {
        if !std::mem::replace(&mut self.has_started, true) && text::is_utf16(self.input.fill_buf()?) {
            let mut bytes = Vec::new();
            (&mut self.input).take(MAX_LINE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            if bytes.len() > MAX_LINE_BYTES {
                return Err(io::Error::other("a batch this large must be saved as UTF-8"));
            }
            self.decoded =
                Some(text::decode(&bytes).lines().map(str::to_owned).collect::<Vec<_>>().into_iter());
        }
        if let Some(lines) = &mut self.decoded {
            return Ok(lines.next());
        }
        let mut line = Vec::new();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!line.is_empty()).then(|| decode(line)));
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            line.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.input.consume(used);
            if line.len() > MAX_LINE_BYTES {
                return Err(io::Error::other(format!(
                    "a line is over the limit of {}",
                    text::byte_size(MAX_LINE_BYTES)
                )));
            }
            if end.is_some() {
                return Ok(Some(decode(line)));
            }
        }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

/// A line may be many megabytes, so one that is plain already is not copied.
fn decode(line: Vec<u8>) -> String {
    if line.is_ascii() { String::from_utf8(line).unwrap_or_default() } else { text::decode(&line) }
}
