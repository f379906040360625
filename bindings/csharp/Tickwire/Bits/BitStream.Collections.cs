using System;
using System.Collections.Generic;
using System.Text;
using Tickwire.Interop;

namespace Tickwire
{
    // Values that start with their length. A null one is written as an empty one, and never comes back.
    public sealed partial class BitStream
    {
        private byte[] text = Array.Empty<byte>();

        /// <summary>A length and that many bytes of UTF-8.</summary>
        public void Serialize(ref string value)
        {
            value ??= "";
            int length = TransferLength(IsReading ? 0 : Utf8.CountBytes(value), bitsEach: 8);
            Reserve(ref text, length);
            if (!IsReading)
            {
                Utf8.Strict.GetBytes(value, text);
            }
            TransferBytes(text.AsSpan(0, length));
            try
            {
                value = IsReading ? Utf8.Strict.GetString(text, 0, length) : value;
            }
            catch (DecoderFallbackException)
            {
                throw Malformed();
            }
        }

        /// <summary>A length and that many bytes. An array of the right length is read into.</summary>
        public void Serialize(ref byte[] value)
        {
            int length = TransferLength(value?.Length ?? 0, bitsEach: 8);
            value = value?.Length == length ? value : new byte[length];
            TransferBytes(value);
        }

        /// <summary>A length and that many items. The list and the items that it has are read into.</summary>
        /// <param name="value">The list.</param>
        /// <param name="item">What to do with each item. A built-in type needs none.</param>
        public void Serialize<T>(ref List<T> value, Serializer<T>? item = null)
        {
            item ??= Serializers.Of<T>(nameof(item));
            value ??= new List<T>();
            int length = TransferLength(value.Count, bitsEach: 1);
            if (length < value.Count)
            {
                value.RemoveRange(length, value.Count - length);
            }
            for (int i = 0; i < length; i++)
            {
                T one = i < value.Count ? value[i] : default!;
                item(this, ref one);
                if (i == value.Count)
                {
                    value.Add(one);
                }
                else if (IsReading)
                {
                    value[i] = one;
                }
            }
        }

        /// <summary>A length and that many keys, each with its value, in the dictionary's order.</summary>
        /// <param name="value">The dictionary.</param>
        /// <param name="key">What to do with each key. A built-in type needs none.</param>
        /// <param name="item">The same for each value.</param>
        public void Serialize<TKey, TItem>(
            ref Dictionary<TKey, TItem> value, Serializer<TKey>? key = null, Serializer<TItem>? item = null)
            where TKey : notnull
        {
            key ??= Serializers.Of<TKey>(nameof(key));
            item ??= Serializers.Of<TItem>(nameof(item));
            value ??= new Dictionary<TKey, TItem>();
            int length = TransferLength(value.Count, bitsEach: 1);
            if (!IsReading)
            {
                foreach (KeyValuePair<TKey, TItem> pair in value)
                {
                    TransferPair(pair.Key, pair.Value, key, item);
                }
                return;
            }
            value.Clear();
            for (int i = 0; i < length; i++)
            {
                (TKey name, TItem one) = TransferPair(default!, default!, key, item);
                value[name] = one;
            }
        }

        private (TKey, TItem) TransferPair<TKey, TItem>(
            TKey name, TItem one, Serializer<TKey> key, Serializer<TItem> item)
        {
            key(this, ref name);
            item(this, ref one);
            return (name, one);
        }

        /// <summary>A length has to fit what is left, so no input can ask for much more memory than its size.</summary>
        private int TransferLength(int length, int bitsEach)
        {
            long limit = IsReading ? Math.Min(Remaining / bitsEach, int.MaxValue) : length;
            ulong count = TransferCount((ulong)length);
            return count <= (ulong)limit ? (int)count : throw Malformed();
        }

        private void TransferBytes(Span<byte> bytes)
        {
            foreach (ref byte one in bytes)
            {
                Serialize(ref one);
            }
        }
    }
}
