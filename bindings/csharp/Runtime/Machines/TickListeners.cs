#nullable enable
using System;
using System.Collections.Generic;

namespace LibFsm
{
    /// <summary>
    /// The listeners to fixed and late updates, by state. The library knows nothing of them, so
    /// their ids lie below its own.
    /// </summary>
    internal sealed class TickListeners
    {
        private Action<float>?[] _byPlace = Array.Empty<Action<float>?>();
        private ListenerId _lastId = ListenerId.None;

        public static bool IsOwn(ListenerId id) => id < ListenerId.None;

        public static bool Has(in Callables callables, ListenerId id)
        {
            for (int slot = 0; slot < callables.Capacity; slot++)
            {
                if (callables[slot].Listener == id) return true;
            }
            return false;
        }

        public Action<float>? Of(int state, Topic topic)
        {
            int place = PlaceOf(state, topic);
            return place < _byPlace.Length ? _byPlace[place] : null;
        }

        public ListenerId Add(ref Callable added)
        {
            Note(added);
            return added.Listener = --_lastId;
        }

        public void NoteAnew(in Callables callables)
        {
            var own = new List<Callable>();
            for (int slot = 0; slot < callables.Capacity; slot++)
            {
                if (IsOwn(callables[slot].Listener)) own.Add(callables[slot]);
            }
            own.Sort((a, b) => b.Listener - a.Listener);
            Array.Clear(_byPlace, 0, _byPlace.Length);
            foreach (Callable listener in own) Note(listener);
        }

        private static int PlaceOf(int state, Topic topic) =>
            2 * state + (topic == Topic.LateUpdate ? 1 : 0);

        private void Note(in Callable listener)
        {
            int place = PlaceOf((int)listener.State, listener.Topic);
            if (place >= _byPlace.Length) Array.Resize(ref _byPlace, 2 * place + 8);
            _byPlace[place] += listener.Target.Update;
        }
    }
}
