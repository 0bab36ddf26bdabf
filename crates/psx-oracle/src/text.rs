//! What the program prints, and what the kernel remarks on.

/// Output that has not been taken stops growing here.
const MAX_BYTES: usize = 16 << 20;
const MAX_NOTES: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Text {
    pub printed: Vec<u8>,
    /// Things that a real console would not have survived, each said once.
    pub notes: Vec<String>,
}

impl Text {
    pub fn print(&mut self, bytes: &[u8]) {
        let room = MAX_BYTES - self.printed.len();
        self.printed.extend(bytes.iter().take(room));
        if bytes.len() > room {
            self.note("the program printed over 16 MB at once, and the rest was dropped".into());
        }
    }

    /// Takes all but the start of a UTF-8 sequence whose end is still to come.
    pub fn take_letters(&mut self) -> String {
        let last = self.printed.utf8_chunks().last();
        let tail = last.map_or(&[][..], |chunk| chunk.invalid());
        let is_unfinished = str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
        let kept = if is_unfinished { tail.len() } else { 0 };
        let rest = self.printed.split_off(self.printed.len() - kept);
        String::from_utf8_lossy(&std::mem::replace(&mut self.printed, rest)).into_owned()
    }

    pub fn note(&mut self, note: String) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
