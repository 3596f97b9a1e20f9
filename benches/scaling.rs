//! How many cores HashLife could use, from counts rather than timings.
//!
//! The *work* is the results that it computes. Those in one batch don't depend on each other, so the number of batches
//! on one thread is at least the *critical path*. By Brent's theorem, p cores then need at most work / p + path steps.

mod measure;

use std::sync::Mutex;

use measure::{GIANTS, from_golly, giant, is_wanted};
use vivify::{Document, Options, Universe};

const CORES: f64 = 16.0;
const FILES: [(&str, u128); 5] = [
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 1 << 30),
    ("Life/Miscellaneous/twinprimes.rle", 1 << 18),
    ("HashLife/metapixel-galaxy.mc.gz", 1 << 20),
    ("HashLife/hexadecimal.mc.gz", 1 << 17),
    ("HashLife/metacatacryst.mc", 1 << 32),
];

/// Adds up the results and the batches that HashLife logs after each jump.
struct Counter(Mutex<[f64; 2]>);

impl log::Log for Counter {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target() == "hashlife"
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let message = record.args().to_string();
            let numbers = message.split(' ').filter_map(|word| word.parse::<f64>().ok());
            self.0.lock().unwrap().iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
        }
    }

    fn flush(&self) {}
}

fn main() {
    static COUNTER: Counter = Counter(Mutex::new([0.0; 2]));
    if !is_wanted("scaling") {
        return;
    }
    log::set_logger(&COUNTER).expect("there is no other logger");
    log::set_max_level(log::LevelFilter::Debug);
    println!("{:40}       work       path   on {CORES} cores", "");
    let classics = FILES.map(|(name, generations)| (from_golly(name), generations));
    let giants = GIANTS.map(|(name, generations)| (giant(name), generations));
    for (file, generations) in classics.into_iter().chain(giants) {
        let Some(file) = file else { continue };
        let Document { pattern, rule, .. } = Document::open(&file).unwrap().document;
        let mut options = Options::default();
        options.threads = 1.try_into().ok();
        Universe::new(pattern, rule, 0, options).advance(generations).unwrap();
        let [work, path] = std::mem::take(&mut *COUNTER.0.lock().unwrap());
        let name = file.file_name().unwrap_or_default().display();
        println!("{name:40} {work:10} {path:10} {:10.1}×", work / (work / CORES + path));
    }
}
