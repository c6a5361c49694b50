//! Linux's control groups, in both their versions. A limit holds for a group and all below it
//! together, so each group above this process must be asked what it has left.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

/// The groups of one process.
pub struct Groups {
    /// Its files `cgroup` and `mountinfo`, which are empty on any other system.
    memberships: String,
    mounts: String,
}

impl Groups {
    pub fn of_this_process() -> Self {
        let of_process = |name| read(Path::new("/proc/self"), name);
        Self { memberships: of_process("cgroup"), mounts: of_process("mountinfo") }
    }

    /// The least that any of them has left, if any has a limit.
    pub fn free_memory(&self) -> Option<u64> {
        let free = |group: PathBuf| {
            // Past `memory.high` a job is not killed, but it is all but stopped.
            let limits = ["memory.max", "memory.high", "memory.limit_in_bytes"];
            let limit: u64 = limits.iter().flat_map(|name| read(&group, name).parse()).min()?;
            // The page cache gives way on demand, and so does not count.
            let held = if group.join("memory.limit_in_bytes").exists() {
                ["total_rss", "total_shmem"]
            } else {
                ["anon", "shmem"]
            };
            let statistics = read(&group, "memory.stat");
            let entries = statistics.lines().filter_map(|line| line.split_once(' '));
            let used =
                entries.filter(|(key, _)| held.contains(key)).flat_map(|it| it.1.parse::<u64>());
            Some(limit.saturating_sub(used.sum()))
        };
        self.folders("memory").into_iter().filter_map(free).min()
    }

    /// The fewest cores to which any of them is held, by a list or by a quota of time.
    pub fn cores(&self) -> Option<usize> {
        let listed = |group: PathBuf| {
            let lists = ["cpuset.cpus.effective", "cpuset.effective_cpus"];
            lists.iter().find_map(|name| count_list(&read(&group, name)))
        };
        let quota = |group: PathBuf| {
            let files = ["cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"];
            let words = files.map(|name| read(&group, name)).join(" ");
            let (time, period) = words.split_whitespace().next_tuple()?;
            time.parse::<usize>().ok()?.checked_div(period.parse().ok()?)
        };
        let listed = self.folders("cpuset").into_iter().filter_map(listed);
        listed.chain(self.folders("cpu").into_iter().filter_map(quota)).min()
    }

    /// The folders of its own group and of those above it, where `controller` may have its files.
    fn folders(&self, controller: &str) -> Vec<PathBuf> {
        let names_it = |list: &str| list.split(',').contains(&controller);
        let mut folders = Vec::new();
        for membership in self.memberships.lines() {
            let Some((_, controllers, own)) = membership.splitn(3, ':').next_tuple() else {
                continue;
            };
            for mount in self.mounts.lines() {
                let Some((place, kind)) = mount.split_once(" - ") else { continue };
                let is_its_hierarchy = match kind.split(' ').next_tuple() {
                    Some(("cgroup2", _, _)) => controllers.is_empty(),
                    Some(("cgroup", _, options)) => names_it(controllers) && names_it(options),
                    _ => false,
                };
                // A container is shown only the groups below its own.
                if is_its_hierarchy
                    && let Some((top, folder)) = place.split(' ').skip(3).next_tuple()
                    && let Ok(below) = Path::new(own).strip_prefix(top)
                {
                    folders.extend(below.ancestors().map(|group| Path::new(folder).join(group)));
                }
            }
        }
        folders
    }
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap_or_default().trim().to_owned()
}

/// How many numbers a list such as `0-3,8` has.
fn count_list(list: &str) -> Option<usize> {
    let count = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some((first.parse::<usize>().ok()?..=last.parse().ok()?).count())
    };
    list.split(',').map(count).sum()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// A process in the group `/top/job/task`, in each version, and these files below `/top`.
    fn ask<T>(version: u8, files: &[(&str, &str)], question: fn(&Groups) -> T) -> T {
        let top = tempfile::tempdir().unwrap();
        fs::create_dir_all(top.path().join("job/task")).unwrap();
        for (name, text) in files {
            fs::write(top.path().join(name), format!("{text}\n")).unwrap();
        }
        let (controllers, kind) = match version {
            1 => ("cpu,cpuset,memory", "cgroup cgroup rw,cpu,cpuset,memory"),
            _ => ("", "cgroup2 cgroup2 rw"),
        };
        question(&Groups {
            memberships: format!("1:name=systemd:/\n0:{controllers}:/top/job/task"),
            mounts: format!("35 24 0:30 /top {} rw shared:9 - {kind}", top.path().display()),
        })
    }

    #[test]
    fn each_limit_is_held_against_the_use_of_its_own_group() {
        let free = |version, files: &[_]| ask(version, files, Groups::free_memory);
        let parent =
            [("job/memory.max", "4000"), ("job/memory.stat", "anon 3400\nfile 550\nshmem 100")];
        // The leaf has no controller, no limit, a looser one, or a tighter one.
        assert_eq!(free(2, &parent), Some(500));
        for (name, limit, expected) in
            [("max", "max", 500), ("max", "900", 500), ("high", "70", 60)]
        {
            let name = format!("job/task/memory.{name}");
            let leaf = [(&*name, limit), ("job/task/memory.stat", "anon 10")];
            assert_eq!(ask(2, &[parent, leaf].concat(), Groups::free_memory), Some(expected));
        }
        let first = [("memory.limit_in_bytes", "4000"), ("memory.stat", "shmem 5\ntotal_rss 3500")];
        assert_eq!(free(1, &first), Some(500));
        assert_eq!(free(2, &[("job/memory.max", "max")]), None);
    }

    #[test]
    fn the_cores_are_those_of_the_tightest_list_or_quota() {
        let cores = |version, files: &[_]| ask(version, files, Groups::cores);
        let list = ("job/cpuset.cpus.effective", "0-3,8,10-11");
        assert_eq!(cores(2, &[list, ("cpu.max", "max 100000")]), Some(7));
        assert_eq!(cores(2, &[list, ("cpu.max", "400000 100000")]), Some(4));
        let period = ("cpu.cfs_period_us", "100000");
        assert_eq!(cores(1, &[period, ("cpu.cfs_quota_us", "200000")]), Some(2));
        assert_eq!(cores(1, &[period, ("cpu.cfs_quota_us", "-1")]), None);
    }
}
