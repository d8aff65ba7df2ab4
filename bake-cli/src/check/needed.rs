//! Trims a remedy to what is needed.

/// Drops each item that the rest suffice without, the last first. All of them together must suffice.
pub fn only_needed<T>(mut items: Vec<T>, suffice: impl Fn(&[T]) -> bool) -> Vec<T> {
    for index in (0..items.len()).rev() {
        let tried = items.remove(index);
        if !suffice(&items) {
            items.insert(index, tried);
        }
    }
    items
}
