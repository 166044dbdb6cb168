//! A server's process, and what it costs.

use std::process::Child;

/// Ends when it is dropped.
pub(crate) struct Process(pub Child);

impl Process {
    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(format!("/proc/{}/{file}", self.0.id())).expect("this benchmark needs Linux")
    }

    /// In user code and in the kernel, of all threads.
    pub(crate) fn cpu_seconds(&self) -> f64 {
        let stat = self.read("stat");
        let ticks = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2);
        ticks.map(|field| field.parse::<f64>().unwrap()).sum::<f64>() / 100.0
    }

    pub(crate) fn resident_bytes(&self) -> f64 {
        let status = self.read("status");
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}
