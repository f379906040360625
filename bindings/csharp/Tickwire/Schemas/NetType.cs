using System;
using System.Collections.Generic;
using System.Linq;

namespace Tickwire
{
    /// <summary>
    /// What a variable or an argument holds, as the text that a schema file has for it: <c>list&lt;u8&gt;(32)</c>. A
    /// schema checks it when it is added.
    /// </summary>
    [System.Diagnostics.CodeAnalysis.SuppressMessage("Naming", "CA1720", Justification = "Its members name types.")]
    public readonly struct NetType
    {
        private readonly string? text;

        /// <summary>Takes a type as text, such as <c>u12</c>.</summary>
        public NetType(string text) => this.text = text ?? throw new ArgumentNullException(nameof(text));

        /// <summary>True or false.</summary>
        public static NetType Bool => new NetType("bool");

        /// <summary>A byte.</summary>
        public static NetType U8 => new NetType("u8");

        /// <summary>A ushort.</summary>
        public static NetType U16 => new NetType("u16");

        /// <summary>A uint.</summary>
        public static NetType U32 => new NetType("u32");

        /// <summary>A ulong.</summary>
        public static NetType U64 => new NetType("u64");

        /// <summary>An sbyte.</summary>
        public static NetType I8 => new NetType("i8");

        /// <summary>A short.</summary>
        public static NetType I16 => new NetType("i16");

        /// <summary>An int.</summary>
        public static NetType I32 => new NetType("i32");

        /// <summary>A long.</summary>
        public static NetType I64 => new NetType("i64");

        /// <summary>A double that is not NaN.</summary>
        public static NetType Double => new NetType("double");

        /// <summary>A peer, or none.</summary>
        public static NetType Peer => new NetType("peer");

        /// <summary>An entity, or none. To a client that does not see the entity it reads as none.</summary>
        public static NetType Entity => new NetType("entity");

        /// <summary>A whole number, in as few bits as its range needs.</summary>
        public static NetType Int(long min, long max) => Of($"int({min}..{max})");

        /// <summary>A float that is not NaN: as it is, or rounded to steps.</summary>
        public static NetType Float(Steps? steps = null) => Rounded("float", steps);

        /// <summary>Two finite floats: as they are, or rounded to steps.</summary>
        public static NetType Vec2(Steps? steps = null) => Rounded("vec2", steps);

        /// <summary>Three finite floats: as they are, or rounded to steps.</summary>
        public static NetType Vec3(Steps? steps = null) => Rounded("vec3", steps);

        /// <summary>Four finite floats: as they are, or rounded to steps.</summary>
        public static NetType Vec4(Steps? steps = null) => Rounded("vec4", steps);

        /// <summary>A rotation: as it is, or kept to within so many degrees.</summary>
        public static NetType Quat(float? degrees = null) => Rounded("quat", degrees);

        /// <summary>Text of at most so many bytes of UTF-8.</summary>
        public static NetType String(int maxBytes) => Of($"string({maxBytes})");

        /// <summary>At most so many bytes. Only those that change are sent.</summary>
        public static NetType Bytes(int maxBytes) => Of($"bytes({maxBytes})");

        /// <summary>At most so many items.</summary>
        public static NetType List(NetType item, int maxItems) => Of($"list<{item}>({maxItems})");

        /// <summary>At most so many keys: bools, whole numbers, strings, bytes or peers, each with a value.</summary>
        public static NetType Dictionary(NetType key, NetType value, int maxKeys) =>
            Of($"dictionary<{key}, {value}>({maxKeys})");

        /// <summary>One value of each of these types.</summary>
        public static NetType Struct(params NetType[] fields) => Of($"struct<{Join(fields)}>");

        /// <summary>Gives its text.</summary>
        public override string ToString() => text ?? "";

        internal static string Join(IEnumerable<NetType> types) =>
            string.Join(", ", types.Select(type => type.ToString()));

        private static NetType Of(FormattableString text) => new NetType(FormattableString.Invariant(text));

        private static NetType Rounded(string name, object? how) =>
            how is null ? new NetType(name) : Of($"{name}({how})");
    }
}
