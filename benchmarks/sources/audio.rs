// Filters on audio samples, with indices and with iterators.
pub struct Echo {
    pub line: Vec<f32>,
    pub at: usize,
    pub feedback: f32,
}

impl Echo {
    pub fn apply(&mut self, samples: &mut [f32]) {
        for sample in samples {
            *sample += self.line[self.at] * self.feedback;
            self.line[self.at] = *sample;
            self.at = (self.at + 1) % self.line.len();
        }
    }
}

pub fn convolve(samples: &[f32], taps: &[f32]) -> Vec<f32> {
    samples.windows(taps.len()).map(|window| window.iter().zip(taps).map(|(x, tap)| x * tap).sum()).collect()
}

pub fn mix(out: &mut [f32], tracks: &[Vec<f32>], gains: &[f32]) {
    for track in 0..tracks.len() {
        for i in 0..out.len() {
            out[i] += tracks[track][i] * gains[track];
        }
    }
}
