using Tickwire.Interop;

namespace Tickwire
{
    /// <summary>A kind, by its place in the schema. The default value is the first kind.</summary>
    public enum KindId : uint
    {
        /// <summary>No kind.</summary>
        None = NativeMethods.TW_NO_ID,
    }

    /// <summary>A variable, by its kind and its place in that.</summary>
    public enum VariableId : uint
    {
        /// <summary>No variable.</summary>
        None = NativeMethods.TW_NO_ID,
    }

    /// <summary>An RPC, by its kind and its place in that.</summary>
    public enum RpcId : uint
    {
        /// <summary>No RPC.</summary>
        None = NativeMethods.TW_NO_ID,
    }

    /// <summary>The parts of a variable's or an RPC's id.</summary>
    public static class SchemaIds
    {
        /// <summary>Gives the kind that has it.</summary>
        public static KindId GetKind(this VariableId id) =>
            id == VariableId.None ? KindId.None : (KindId)((uint)id >> 16);

        /// <summary>Gives its place in that kind.</summary>
        public static int GetIndex(this VariableId id) => (ushort)id;

        /// <summary>Gives the id of the member at a place in a kind.</summary>
        public static VariableId GetVariable(this KindId kind, ushort index) =>
            (VariableId)(((uint)kind << 16) | index);

        /// <summary>Gives the kind that has it.</summary>
        public static KindId GetKind(this RpcId id) => id == RpcId.None ? KindId.None : (KindId)((uint)id >> 16);

        /// <summary>Gives its place in that kind.</summary>
        public static int GetIndex(this RpcId id) => (ushort)id;

        /// <summary>Gives the id of the member at a place in a kind.</summary>
        public static RpcId GetRpc(this KindId kind, ushort index) => (RpcId)(((uint)kind << 16) | index);
    }
}
