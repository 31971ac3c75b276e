//! What the server has worked out lately, so that the page's next question need not wait for it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::Result;
use crate::parallel::lock;

const REMEMBERED: usize = 24;

/// Values by their keys, newest first.
pub struct Cache<K, V>(Mutex<VecDeque<(K, Slot<V>)>>);

type Slot<V> = Arc<Mutex<Option<Arc<V>>>>;

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: PartialEq, V> Cache<K, V> {
    /// Looks the value up, or makes it. Whoever asks for the same key meanwhile waits for that.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<Arc<V>> {
        let slot = self.slot(key);
        let mut slot = lock(&slot);
        match &*slot {
            Some(value) => Ok(value.clone()),
            None => Ok(slot.insert(Arc::new(make()?)).clone()),
        }
    }

    fn slot(&self, key: K) -> Slot<V> {
        let mut slots = lock(&self.0);
        let known = slots.iter().position(|(known, _)| *known == key).and_then(|at| slots.remove(at));
        let (key, slot) = known.unwrap_or((key, Slot::default()));
        slots.push_front((key, slot.clone()));
        slots.truncate(REMEMBERED);
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn keeps_what_was_used_last_and_no_failure() {
        let cache = Cache::default();
        let get = |key: usize, value: usize| *cache.get(key, || Ok(value)).unwrap();
        assert!(cache.get(0, || Err(Error::invalid("no"))).is_err());
        for key in 0..=REMEMBERED {
            assert_eq!((get(0, 7), get(key, 7)), (7, 7));
        }
        assert_eq!((get(0, 8), get(1, 8)), (7, 8));
    }
}
