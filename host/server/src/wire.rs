//! The bytes under a WebSocket: TCP, with or without TLS. One thread reads it while another writes.

use std::io::{self, ErrorKind, Read, Write};

use mio::net::TcpStream;
use parking_lot::Mutex;
use rustls::ServerConnection;

pub(crate) struct Wire {
    pub tcp: TcpStream,
    /// The writer holds it only to encrypt, and the reader never waits for it.
    tls: Option<Box<Mutex<ServerConnection>>>,
}

impl Wire {
    pub fn new(tcp: std::net::TcpStream, mut tls: Option<ServerConnection>) -> Self {
        // What is unsent is bounded after it has been encrypted.
        tls.iter_mut().for_each(|tls| tls.set_buffer_limit(None));
        Self { tcp: TcpStream::from_std(tcp), tls: tls.map(|tls| Box::new(Mutex::new(tls))) }
    }

    pub fn is_plain(&self) -> bool {
        self.tls.is_none()
    }

    /// `None` if it should be tried again soon.
    pub fn read(&self, buffer: &mut [u8]) -> Option<io::Result<usize>> {
        let Some(tls) = &self.tls else { return Some((&self.tcp).read(buffer)) };
        let mut tls = tls.try_lock()?;
        let is_empty = |read: &io::Result<usize>| read.as_ref().is_err_and(|it| it.kind() == ErrorKind::WouldBlock);
        let mut read = tls.reader().read(buffer);
        if is_empty(&read) {
            let decrypted =
                tls.read_tls(&mut &self.tcp).and_then(|_| tls.process_new_packets().map_err(io::Error::other));
            if let Err(error) = decrypted {
                return Some(Err(error));
            }
            read = tls.reader().read(buffer);
        }
        // Only the socket's own word counts for that: this was a part of a record.
        Some(read).filter(|read| !is_empty(read))
    }

    /// Moves `plain` to the end of `unsent`, as it is to go on the socket.
    pub fn seal(&self, plain: &mut Vec<u8>, is_last: bool, unsent: &mut Vec<u8>) -> io::Result<()> {
        let Some(mut tls) = self.tls.as_ref().map(|tls| tls.lock()) else {
            unsent.append(plain);
            return Ok(());
        };
        tls.writer().write_all(plain)?;
        plain.clear();
        is_last.then(|| tls.send_close_notify());
        while tls.wants_write() {
            tls.write_tls(unsent)?;
        }
        Ok(())
    }
}
