// Ends a pass by counting it, and the clears and queued writes since the last pass. Each of those
// leaves a zero in its word.

struct Ledger {
    count: u32,
    cleared: u32,
    written: u32,
}

@group(0) @binding(0) var<storage, read_write> ledger: Ledger;

@compute @workgroup_size(1)
fn main() {
    ledger.count += 3u - ledger.cleared - ledger.written;
    ledger.cleared = 1u;
    ledger.written = 1u;
}
