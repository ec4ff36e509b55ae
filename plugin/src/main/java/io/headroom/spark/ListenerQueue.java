package io.headroom.spark;

import com.codahale.metrics.Gauge;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.scheduler.SparkListenerInterface;
import org.jspecify.annotations.Nullable;

/**
 * Stands for all of Headroom's listeners, on a queue of their own. An error on a listener's thread
 * stops the whole context, so every callback is guarded.
 */
final class ListenerQueue implements InvocationHandler {
  private static final String NAME = "headroom";
  private static final String FOLLOWING = "follow Spark's events";

  /** Spark's queues hold 10,000 events, and no scheduler posts a tenth of that in this time. */
  private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final Host host;
  private final List<SparkListenerInterface> listeners;
  private final Host.Step rest = this::restIfCaughtUp;
  private volatile @Nullable Gauge<?> waitingEvents;

  private ListenerQueue(Host host, List<SparkListenerInterface> listeners) {
    this.host = host;
    this.listeners = listeners;
  }

  /** Each event goes to the listeners in their order. */
  static void open(Host host, LiveListenerBus bus, SparkListenerInterface... listeners) {
    ListenerQueue queue = new ListenerQueue(host, Arrays.asList(listeners));
    Class<?>[] type = {SparkListenerInterface.class};
    bus.addToQueue(
        (SparkListenerInterface) Proxy.newProxyInstance(type[0].getClassLoader(), type, queue),
        NAME);
    queue.waitingEvents = bus.metrics().metricRegistry().getGauges().get("queue." + NAME + ".size");
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
      throws ReflectiveOperationException {
    if (method.getDeclaringClass() == Object.class) {
      return method.invoke(this, arguments);
    }
    for (int i = 0; i < listeners.size(); i++) {
      try {
        method.invoke(listeners.get(i), arguments);
      } catch (InvocationTargetException e) {
        host.report(FOLLOWING, e.getTargetException());
      } catch (OutOfMemoryError e) {
        host.report(FOLLOWING, e);
      }
    }
    if (method.getName().startsWith("onTask")) {
      host.guard(FOLLOWING, rest);
    }
    return null;
  }

  /**
   * Waking this thread for a task's event costs the scheduler, and the thread itself, several times
   * what the event does. While it rests, events gather and nobody has to wake it.
   */
  private void restIfCaughtUp() {
    Gauge<?> waiting = waitingEvents;
    if (waiting != null && Integer.valueOf(0).equals(waiting.getValue())) {
      LockSupport.parkNanos(REST_NANOS);
    }
  }
}
