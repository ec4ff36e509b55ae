package io.headroom.probe;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Counts the resident pages of the heap's address range in {@code /proc/self/pagemap}. */
final class HeapPages implements Closeable {
  private static final Pattern RANGE =
      Pattern.compile("\\[0x(\\p{XDigit}+)(?:, ?0x\\p{XDigit}+)?, ?0x(\\p{XDigit}+)\\)");
  private static final int PROBES = 1024;

  private final RandomAccessFile pagemap;
  private final long pageSize;
  private final long firstPage;
  private final long pages;
  private final long[] probes = new long[PROBES];
  private final BitSet found = new BitSet(PROBES);
  private final ByteBuffer entries = ByteBuffer.allocate(32 * 1024).order(ByteOrder.nativeOrder());

  /** Labels in {@code heapInfo} differ between JDKs; the bracketed addresses do not. */
  HeapPages(Machine machine, String heapInfo) throws IOException {
    long start = Long.MAX_VALUE;
    long end = 0;
    for (Matcher range = RANGE.matcher(heapInfo); range.find(); ) {
      start = Math.min(start, Long.parseUnsignedLong(range.group(1), 16));
      end = Math.max(end, Long.parseUnsignedLong(range.group(2), 16));
    }
    if (end <= start) {
      throw new IOException("this JVM does not say where its heap is");
    }
    pageSize = machine.pageSize();
    firstPage = start / pageSize;
    pages = (end - start) / pageSize;
    Random offsets = new Random(0);
    for (int probe = 0; probe < PROBES; probe++) {
      probes[probe] = (long) ((probe + offsets.nextDouble()) * pages / PROBES);
    }
    pagemap = machine.open("/proc/self/pagemap");
  }

  long exactBytes() throws IOException {
    int batch = entries.capacity() / Long.BYTES;
    long resident = 0;
    for (long page = 0; page < pages; page += batch) {
      resident += residentAmong(page, (int) Math.min(batch, pages - page));
    }
    return resident * pageSize;
  }

  /** From one page in each of 1,024 stretches: always the same ones, so that noise is no trend. */
  long estimatedBytes() throws IOException {
    found.clear();
    return estimatedBytesAfterGrowth();
  }

  /** The same for less, if no page has left since the last estimate. */
  long estimatedBytesAfterGrowth() throws IOException {
    for (int probe = found.nextClearBit(0); probe < PROBES; probe = found.nextClearBit(probe + 1)) {
      found.set(probe, residentAmong(probes[probe], 1) > 0);
    }
    return found.cardinality() * pages / PROBES * pageSize;
  }

  private int residentAmong(long page, int count) throws IOException {
    pagemap.seek((firstPage + page) * Long.BYTES);
    pagemap.readFully(entries.array(), 0, count * Long.BYTES);
    int resident = 0;
    for (int i = 0; i < count; i++) {
      resident += (int) (entries.getLong(i * Long.BYTES) >>> 63);
    }
    return resident;
  }

  @Override
  public void close() throws IOException {
    pagemap.close();
  }
}
