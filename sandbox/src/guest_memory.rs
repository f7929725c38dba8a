//! Every contract invocation asks for about 1.1 MB of zeroed guest memory and touches a few pages of it. Zeroing all of
//! it also flushes the processor's cache, so those requests get slots in which only the used pages are cleared.

#[cfg(not(feature = "system-allocator"))]
use mimalloc::MiMalloc as Heap;
#[cfg(feature = "system-allocator")]
use std::alloc::System as Heap;
use std::alloc::{GlobalAlloc, Layout};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

const WASM_PAGE: usize = 64 << 10;
const MEBIBYTE: usize = 1 << 20;
const SLOT_SIZE: usize = 8 * MEBIBYTE;
const SLOT_COUNT: usize = u32::BITS as usize;
/// Rust puts a contract's stack just below 1 MiB and its data just above. These pages stay mapped and are cleared by
/// hand; the kernel clears the rest. Any other layout is as correct, and pays a few page faults.
const HOT: Range<usize> = MEBIBYTE - (16 << 10)..MEBIBYTE + (16 << 10);

static ARENA: OnceLock<Option<usize>> = OnceLock::new();
static SLOTS_IN_USE: AtomicU32 = AtomicU32::new(0);

pub struct GuestMemoryAllocator;

fn reserve_arena() -> Option<usize> {
    let size = SLOT_COUNT * SLOT_SIZE;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: a fresh anonymous mapping, which nothing else refers to.
    unsafe {
        if !HOT.start.is_multiple_of(libc::sysconf(libc::_SC_PAGESIZE) as usize) {
            return None;
        }
        let arena = libc::mmap(std::ptr::null_mut(), size, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0);
        if arena == libc::MAP_FAILED {
            return None;
        }
        libc::madvise(arena, size, libc::MADV_NOHUGEPAGE);
        Some(arena as usize)
    }
}

fn take_slot(layout: Layout) -> Option<*mut u8> {
    let size = layout.size();
    if !(MEBIBYTE..=SLOT_SIZE).contains(&size) || !size.is_multiple_of(WASM_PAGE) || layout.align() != 1 {
        return None;
    }
    let arena = (*ARENA.get_or_init(reserve_arena))?;
    let take_lowest_free = |used: u32| used.checked_add(1).map(|next| used | next);
    let used = SLOTS_IN_USE.fetch_update(Ordering::Acquire, Ordering::Relaxed, take_lowest_free).ok()?;
    Some((arena + used.trailing_ones() as usize * SLOT_SIZE) as *mut u8)
}

fn slot_of(pointer: *mut u8) -> Option<usize> {
    let offset = (pointer as usize).checked_sub((*ARENA.get()?)?)?;
    (offset < SLOT_COUNT * SLOT_SIZE).then_some(offset / SLOT_SIZE)
}

/// # Safety
/// `start` is the start of a slot that its owner has finished with, having used at most `size` bytes.
unsafe fn clear_slot(start: *mut u8, size: usize) {
    unsafe {
        start.add(HOT.start).write_bytes(0, HOT.len());
        for cold in [0..HOT.start, HOT.end..size.next_multiple_of(WASM_PAGE).max(HOT.end)] {
            if libc::madvise(start.add(cold.start).cast(), cold.len(), libc::MADV_DONTNEED) != 0 {
                start.add(cold.start).write_bytes(0, cold.len());
            }
        }
    }
}

// SAFETY: a slot has one owner at a time, is all zero while free, and is never handed to the heap.
unsafe impl GlobalAlloc for GuestMemoryAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { Heap.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        take_slot(layout).unwrap_or_else(|| unsafe { Heap.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if layout.size() >= MEBIBYTE
            && let Some(slot) = slot_of(pointer)
        {
            unsafe { clear_slot(pointer, layout.size()) };
            SLOTS_IN_USE.fetch_and(!(1 << slot), Ordering::Release);
        } else {
            unsafe { Heap.dealloc(pointer, layout) }
        }
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if layout.size() < MEBIBYTE || slot_of(pointer).is_none() {
            return unsafe { Heap.realloc(pointer, layout, new_size) };
        }
        if (layout.size()..=SLOT_SIZE).contains(&new_size) {
            return pointer;
        }
        unsafe {
            let moved = Heap.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(pointer, layout.size().min(new_size));
                self.dealloc(pointer, layout);
            }
            moved
        }
    }
}
