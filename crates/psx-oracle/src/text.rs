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
    }

    pub fn note(&mut self, note: String) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
