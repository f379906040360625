using System;

namespace Tickwire
{
    /// <summary>An event's subscribers, kept apart so that one that throws does not stop the rest.</summary>
    internal sealed class Handlers<T>
        where T : Delegate
    {
        /// <summary>Replaced and never changed, so a handler can subscribe or unsubscribe.</summary>
        public T[] All { get; private set; } = Array.Empty<T>();

        public void Add(T? handler)
        {
            if (handler != null)
            {
                T[] longer = All;
                Array.Resize(ref longer, longer.Length + 1);
                longer[^1] = handler;
                All = longer;
            }
        }

        public void Remove(T? handler)
        {
            int place = Array.LastIndexOf(All, handler);
            if (place >= 0)
            {
                var shorter = new T[All.Length - 1];
                Array.Copy(All, shorter, place);
                Array.Copy(All, place + 1, shorter, place, shorter.Length - place);
                All = shorter;
            }
        }
    }

    /// <summary>With no session to report to, an exception goes to the caller.</summary>
    internal static class Raising
    {
        public static void Raise(this Handlers<Action> handlers, NetworkSession session)
        {
            foreach (Action handler in handlers.All)
            {
                try
                {
                    handler();
                }
                catch (Exception error)
                {
                    session.Report(error);
                }
            }
        }

        public static void Raise<T>(this Handlers<Action<T>>? handlers, NetworkSession? session, T argument)
        {
            foreach (Action<T> handler in handlers?.All ?? Array.Empty<Action<T>>())
            {
                try
                {
                    handler(argument);
                }
                catch (Exception error) when (session != null)
                {
                    session.Report(error);
                }
            }
        }

        public static void Raise<T1, T2>(
            this Handlers<Action<T1, T2>>? handlers, NetworkSession? session, T1 first, T2 second)
        {
            foreach (Action<T1, T2> handler in handlers?.All ?? Array.Empty<Action<T1, T2>>())
            {
                try
                {
                    handler(first, second);
                }
                catch (Exception error) when (session != null)
                {
                    session.Report(error);
                }
            }
        }
    }
}
