namespace Tickwire
{
    /// <summary>A write to a variable.</summary>
    public readonly struct Edit
    {
        private Edit(EditType type, Value key, Value value) => (Type, Key, Value) = (type, key, value);

        /// <summary>Empties a list or a dictionary.</summary>
        public static Edit Clear => new Edit(EditType.Clear, default, default);

        internal EditType Type { get; }

        internal Value Key { get; }

        internal Value Value { get; }

        /// <summary>Replaces the whole value. Of a list, a dictionary or bytes, only what differs is sent.</summary>
        public static Edit Set(Value value) => new Edit(EditType.Set, default, value);

        /// <summary>Appends an item to a list.</summary>
        public static Edit Push(Value item) => new Edit(EditType.Push, default, item);

        /// <summary>Puts an item into a list before the one at this index.</summary>
        public static Edit Insert(int index, Value item) => new Edit(EditType.Insert, index, item);

        /// <summary>Replaces a list's item at an index, or gives a dictionary's key a value.</summary>
        public static Edit Put(Value key, Value item) => new Edit(EditType.Put, key, item);

        /// <summary>Removes a list's item at an index, or a dictionary's key if it is there.</summary>
        public static Edit Remove(Value key) => new Edit(EditType.Remove, key, default);
    }
}
