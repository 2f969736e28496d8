//! A child process that takes requests and gives framed messages, amid whatever else it prints.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::case::End;
use crate::target::child::{Group, MAX_OUTPUT, flooded, last_words};

/// Starts a frame. After it come a byte that says whether the message goes on, and a `u2` length.
const MARK: &[u8; 8] = b"\xffclchk\xfe\0";
/// How much is kept of what the process prints between two messages.
const MAX_NOISE: usize = 8 << 10;
/// How soon a wait notices that the user has interrupted it.
const POLL: Duration = Duration::from_millis(50);

/// A message, or why no more will come.
pub(super) type Received = Result<Vec<u8>, End>;

enum Output {
    Message(Vec<u8>),
    Flooded,
    Closed { noise: Vec<u8> },
}

/// Dropping it kills the process.
pub(super) struct Process {
    group: Group,
    requests: Sender<Vec<u8>>,
    output: Receiver<Output>,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<Process> {
        let (from_child, stdout) = io::pipe()?;
        let (stdin, mut to_child) = io::pipe()?;
        let stdin = Stdio::from(stdin);
        let group = Group::start(command.stdin(stdin).stderr(stdout.try_clone()?).stdout(stdout))?;

        // Both pipes get a thread, so that a stuck child never blocks its owner.
        let (requests, unsent) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || unsent.iter().try_for_each(|request| to_child.write_all(&request)));
        let (sender, output) = mpsc::sync_channel(1 << 12);
        thread::spawn(move || {
            let (mut input, mut noise) = (BufReader::new(from_child), Vec::new());
            loop {
                let mut input = input.by_ref().take(MAX_OUTPUT);
                match read_message(&mut input, &mut noise) {
                    Ok(message) => sender.send(Output::Message(message))?,
                    Err(_) if input.limit() == 0 => return sender.send(Output::Flooded),
                    Err(_) => return sender.send(Output::Closed { noise }),
                }
                noise.clear();
            }
        });
        Ok(Process { group, requests, output })
    }

    /// Queues a request. A child that has died shows that in [`Process::receive`].
    pub fn send(&self, request: Vec<u8>) {
        let _ = self.requests.send(request);
    }

    /// Waits for the next message. It fails with [`io::ErrorKind::Interrupted`] once `stop` is set.
    pub fn receive(&mut self, patience: Duration, stop: &AtomicBool) -> io::Result<Received> {
        let start = Instant::now();
        loop {
            match self.output.recv_timeout(POLL) {
                Ok(Output::Message(message)) => return Ok(Ok(message)),
                Ok(Output::Flooded) => return Ok(Err(flooded())),
                Ok(Output::Closed { noise }) => return self.obituary(&noise),
                Err(RecvTimeoutError::Disconnected) => return self.obituary(&[]),
                Err(RecvTimeoutError::Timeout) if stop.load(Ordering::Relaxed) => {
                    return Err(io::ErrorKind::Interrupted.into());
                }
                Err(RecvTimeoutError::Timeout) if start.elapsed() > patience => {
                    return Ok(Err(End::TimedOut));
                }
                // Whatever it forked would keep the pipe open, and make a crash look like a hang.
                Err(RecvTimeoutError::Timeout) if self.group.leader.try_wait()?.is_some() => {
                    self.group.kill();
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn obituary(&mut self, noise: &[u8]) -> io::Result<Received> {
        // It may only have closed its output.
        self.group.leader.kill()?;
        let status = self.group.leader.wait()?;
        let words = last_words(&String::from_utf8_lossy(noise));
        Ok(Err(End::Crashed(format!("{status}{words}"))))
    }
}

/// Reads the frames of one message, and adds all else to `noise`.
fn read_message(input: &mut impl BufRead, noise: &mut Vec<u8>) -> io::Result<Vec<u8>> {
    let mut message = Vec::new();
    loop {
        while !noise.ends_with(MARK) {
            if noise.len() > 2 * MAX_NOISE {
                noise.drain(..MAX_NOISE);
            }
            if input.by_ref().take(MAX_NOISE as u64).read_until(MARK[7], noise)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        noise.truncate(noise.len() - MARK.len());
        let mut header = [0; 3];
        input.read_exact(&mut header)?;
        let [more, high, low] = header;
        let start = message.len();
        message.resize(start + usize::from(u16::from_be_bytes([high, low])), 0);
        input.read_exact(&mut message[start..])?;
        if more == 0 {
            return Ok(message);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_found_amid_a_flood_of_logs() {
        let logs = &b"[info] \xffcl\0 gc\n".repeat(5000)[..];
        let stream = [logs, MARK, b"\x01\0\x02ab", logs, MARK, b"\0\0\x01c", b"bye\x1b"].concat();
        let (mut input, mut noise) = (&stream[..], Vec::new());
        assert_eq!(read_message(&mut input, &mut noise).unwrap(), b"abc");
        assert!(noise.len() <= 3 * MAX_NOISE);
        noise.clear();
        assert!(read_message(&mut input, &mut noise).is_err());
        assert_eq!(last_words(str::from_utf8(&noise).unwrap()), "; bye\\u001b");
    }
}
