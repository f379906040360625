using System.Numerics;

namespace Tickwire.Examples
{
    /// <summary>What both sides of the game know: the level and the schema.</summary>
    internal sealed class Rules
    {
        /// <summary>
        /// The crate is part of the level, under this key. It starts at one place, and belongs at another.
        /// </summary>
        public const ulong CrateKey = 1;
        public static readonly Vector3 Start = new Vector3(2, 0, 0), Goal = new Vector3(8, 0, 0);

        public Rules(Schema schema)
        {
            Player = schema.AddKind(new Kind("player"));
            Score = schema.AddVariable(Player, new Variable("score", NetType.U8));
            Cheer =
                schema.AddRpc(Player, new Rpc("cheer", NetType.String(32), NetType.Entity) { Caller = Caller.Server });
            Crate = schema.AddKind(new Kind("crate") { Requests = Requests.Grant, OnLeave = OnLeave.Keep });
            Carrier = schema.AddVariable(Crate, new Variable("carrier", NetType.String(16)) { Writer = Writer.Owner });
        }

        public KindId Player { get; }

        public KindId Crate { get; }

        public VariableId Score { get; }

        public VariableId Carrier { get; }

        public RpcId Cheer { get; }
    }
}
