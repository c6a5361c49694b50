//! How long a sweep still has to run, judged by the cost of what it has done.

use std::time::Duration;

/// How much of its cost the job in hand is thought to have behind it, at most.
const NEARLY: f64 = 0.9;

/// Jobs that are over sooner than this are all overhead, and say nothing about a long one.
const EVIDENCE: Duration = Duration::from_secs(1);

pub(super) struct Pace {
    /// Of every job, in about the order in which they finish.
    costs: Vec<f64>,
    total: f64,
    time_limit: Option<Duration>,
    jobs_done: usize,
    cost_done: f64,
    last_finish: Duration,
}

impl Pace {
    pub fn new(costs: Vec<f64>, time_limit: Option<Duration>) -> Self {
        let total = costs.iter().sum();
        Self { costs, total, time_limit, jobs_done: 0, cost_done: 0.0, last_finish: Duration::ZERO }
    }

    pub fn finish(&mut self, cost: f64, now: Duration) {
        self.jobs_done += 1;
        self.cost_done += cost;
        self.last_finish = now;
    }

    /// The part of the cost that is done, and the time that is left. The job in hand is taken to go
    /// at the pace of those before it; otherwise the estimate would swell during each long search.
    pub fn estimate(&self, now: Duration) -> (f64, Option<Duration>) {
        let Some(in_hand) = self.costs.get(self.jobs_done) else {
            return (1.0, Some(Duration::ZERO));
        };
        if self.last_finish < EVIDENCE {
            return (0.0, None);
        }
        let at_pace = self.cost_done * now.div_duration_f64(self.last_finish);
        let fraction = (at_pace.min(self.cost_done + NEARLY * in_hand) / self.total).min(1.0);
        let mut left = now.as_secs_f64() * (1.0 - fraction) / fraction;
        if let Some(limit) = self.time_limit {
            left = left.min(limit.as_secs_f64() * (self.costs.len() - self.jobs_done) as f64);
        }
        (fraction, Duration::try_from_secs_f64(left).ok())
    }
}

#[test]
fn the_time_left_falls_during_a_long_search_and_respects_the_time_limit() {
    let left_at = |seconds, limit: Option<u64>| {
        let mut pace = Pace::new(vec![1.0, 127.0], limit.map(Duration::from_secs));
        assert_eq!(pace.estimate(Duration::from_millis(500)), (0.0, None));
        pace.finish(1.0, Duration::from_secs(1));
        pace.estimate(Duration::from_secs(seconds)).1.unwrap().as_secs()
    };
    assert_eq!([left_at(1, None), left_at(64, None), left_at(1, Some(10))], [127, 64, 10]);
}

#[test]
fn a_few_tiny_jobs_give_no_estimate_for_a_huge_one() {
    let mut pace = Pace::new(vec![1.0, 1e9], None);
    pace.finish(1.0, Duration::from_millis(50));
    assert_eq!(pace.estimate(Duration::from_secs(60)), (0.0, None));
}
