using System;
using System.Linq;
using System.Numerics;

namespace Tickwire.Tests
{
    /// <summary>The clock, sampling, limits and lag compensation.</summary>
    internal static class MotionTests
    {
        private static readonly Spawn Plain = new Spawn(default, Party.Origin);
        private static readonly ChildPose Raised = new ChildPose(Vector3.UnitY * 2, Quaternion.Identity);

        public static void AnEntityIsSampledShotWhereItWasShownAndTeleported()
        {
            Schema schema = Tanks();
            RpcId fire = schema.AddRpc(default, new Rpc("fire") { Caller = Caller.Anyone });
            using var party = Party.InRealTime(schema);
            (Server server, Client client) = (party.Server, party.Admit());
            NetEntityId tank = party.Show(Plain, client);
            server.SetHitboxes(tank, Hitbox.Box("hull", Vector3.One), Hitbox.Sphere("core", 0.1f));
            float x = 0;
            var velocity = new Vector3(0.5f * client.TickRate!.Value, 0, 0);
            party.OnTick = () =>
                server.SetPose(tank, new NetPose(new Vector3(x += 0.5f, 0, 0), Quaternion.Identity, velocity));
            Sample shown = default;
            party.Until(() => (shown = party.Sample(client, tank)).Pose.Position.X > 10);
            Assert.That(shown.Time < client.GetServerTime(party.Loop.Now), "a pose from the past");
            Assert.That(client.GetClockStats(party.Loop.Now)?.Delay > TimeSpan.Zero, "a delay");
            Assert.That(client.GetViewpoint(party.Loop.Now)?.Render >= shown.Time, "a viewpoint that has gone on");
            client.Call(tank, fire, Target.Server);

            Viewpoint seen = party.Await(NetEventType.ServerCalled).Event.Viewpoint;
            Assert.That(seen.Render < seen.Time && server.GetViewpoint(client.Peer).Render.Tick > 0, "viewpoints");
            Vector3 aim = shown.Pose.Position, muzzle = aim - (Vector3.UnitZ * 5);
            Assert.That(Vector3.Distance(aim, server.GetPoseAsSeen(tank, seen).Position) < 0.3, "the pose as shown");
            var shot = new NetRay(muzzle, Vector3.UnitZ, 10);
            Hit hit = server.CastRay(party.Map, seen, shot).GetValueOrDefault();
            Assert.Equal((tank, "hull", 0), (hit.Entity, hit.Name, hit.Index));
            Assert.Equal((4.5, -0.5), (Math.Round(hit.Distance, 2), Math.Round(hit.Point.Z, 2)));
            Assert.Equal(null, server.CastRay(party.Map, null, shot));
            Assert.Equal(null, server.CastRay(party.Map, seen, shot.Skipping(tank)));
            Assert.Equal(2, server.OverlapSphere(party.Map, seen, new Sphere(aim, 0.4f)).Length);

            // The jump is below the snap distance, so only the teleport keeps it from sliding.
            party.OnTick = null;
            server.Teleport(tank, NetPose.At(new Vector3(x, 0, 5)));
            party.Until(() => (shown = party.Sample(client, tank)).Pose.Position.Z > 0);
            Assert.Near(server.GetPose(tank), shown.Pose);
            Assert.Equal((true, false), (shown.IsTeleport, party.Sample(client, tank).IsTeleport));
        }

        public static void AnOwnersSpinScaleAndChildPosesReachOthersWithinItsLimits()
        {
            using var party = Party.InRealTime(Tanks());
            (Server server, Client owner, Client other) = (party.Server, party.Admit(), party.Admit());
            NetEntityId tank = party.Show(Plain.OwnedBy(owner.Peer), owner, other);
            other.SetSmoothing(tank, new Smoothing(SmoothingMode.Custom));
            party.Until(() => owner.GetServerTime(party.Loop.Now) is not null);
            (Quaternion turned, Vector3 scale) = (new Quaternion(0, 1, 0, 0), new Vector3(1, 2, 3));
            NetPose pose = NetPose.At(Vector3.Zero).WithAngularVelocity(Vector3.UnitY * 3).WithScale(scale)
                .WithVelocity(Vector3.UnitZ * 3).WithRotation(turned).WithPosition(Vector3.UnitX);
            Assert.Near(new NetPose(Vector3.UnitX, turned, Vector3.UnitZ * 3, Vector3.UnitY * 3, scale), pose);
            owner.SetPosesAt(new[] { tank }, new[] { pose }, party.Loop.Now);
            owner.SetChildPose(tank, 0, Raised);
            NetEvent moved = party.Await(NetEventType.ServerMoved).Event;
            Assert.Near(pose, moved.Pose);
            Assert.That(moved.Time.Tick > 0, "the time of the pose");
            party.Until(() => party.Sample(other, tank).Pair?.From.Scale.Z > 2.99);
            Sample sample = party.Sample(other, tank);
            Assert.Near(pose, sample.Pair!.Value.To);
            foreach (ChildPose child in new[] { sample.Children[0], other.GetChildPose(tank, 0) })
            {
                Assert.Equal((Raised.Position, 1), (child.Position, sample.Children.Length));
            }
            other.SetSmoothing(tank, null);
            Assert.Equal(null, party.Sample(other, tank).Pair);

            party.Await(other, NetEventType.Moved);
            owner.Teleport(tank, Party.Origin);
            party.Until(() => other.GetPose(tank).Position.X == 0);
            Assert.That(party.Await(other, NetEventType.Moved).Event.IsTeleport, "a teleport");
            var fence = new NetBounds(-Vector3.One, Vector3.One);
            foreach (Limits limits in new[] { new Limits { MaxSpeed = 1 }, new Limits { Bounds = fence } })
            {
                server.SetLimits(tank, limits);
                owner.SetPoseAt(tank, NetPose.At(Vector3.UnitX * 20), party.Loop.Now);
                Assert.Equal(tank, party.Await(NetEventType.ServerDenied).Event.Entity);
                party.Until(() => owner.GetPose(tank).Position.X == 0, "the owner to be put back");
            }
        }

        public static void AHitboxFollowsItsChildPose()
        {
            using var party = new Party(Tanks());
            (Server server, MapId map) = (party.Server, party.Map);
            NetEntityId tank = server.Spawn(map, Plain);
            Hitbox barrel = Hitbox.Capsule("barrel", 0.1f, 2);
            (barrel.Child, barrel.Position) = (0, Vector3.UnitX);
            barrel.Rotation = Quaternion.CreateFromAxisAngle(Vector3.UnitZ, MathF.PI / 2);
            server.SetHitboxes(tank, Hitbox.Sphere("hull", 1), barrel);
            server.SetChildPose(tank, 0, Raised);
            Assert.Equal(Raised.Position, server.GetChildPose(tank, 0).Position);
            Hit hit = server.OverlapSphere(map, null, new Sphere(new Vector3(2.5f, 2, 0), 1)).ToArray().Single();
            Assert.Equal(("barrel", 1, 0.5), (hit.Name, hit.Index, Math.Round(hit.Distance, 2)));
            var blast = new Sphere(default, 9);
            Assert.Equal(2, server.OverlapSphere(map, null, blast).Length);
            Assert.Equal(0, server.OverlapSphere(map, null, blast.Skipping(tank)).Length);

            var shot = new NetRay(-Vector3.UnitZ * 5, Vector3.UnitZ, 10);
            server.CastRay(map, null, shot);
            long before = GC.GetAllocatedBytesForCurrentThread();
            string? struck = server.CastRay(map, null, shot)?.Name;
            string last = server.OverlapSphere(map, null, blast)[1].Name;
            long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            Assert.Equal(("hull", "barrel", 0L), (struck, last, allocated));

            Assert.Fails(Status.InvalidPose, () => server.CastRay(map, null, default));
            Assert.Throws<TickwireException>(() => server.GetChildPose(tank, 1));
            Assert.Throws<TickwireException>(() => server.SetHitboxes(tank, Hitbox.Sphere("hull", -1)));
            Assert.Throws<ArgumentNullException>(() => server.SetHitboxes(tank, barrel, null!));
            server.SetHitboxes(tank);
            Assert.Equal(0, server.OverlapSphere(map, null, blast).Length);
        }

        public static void SteadySamplingAllocatesNothing()
        {
            const int WarmUp = 60, Frames = 100, Entities = 200;
            Schema schema = Tanks(SmoothingMode.Custom);
            VariableId fuel = schema.AddVariable(default, new Variable("fuel", NetType.U8) { Interpolate = true });
            using var game = new Game(new ServerConfig { Schema = schema });
            MapId map = game.Server.CreateMap();
            NetEntityId first = game.Enter(map);
            NetEntityId[] ids = Enumerable.Range(0, Entities).Select(_ => game.Server.Spawn(map, Plain)).ToArray();
            ReadOnlySpan<Sample> samples = default;
            long allocated = 0;
            for (int frame = 0; frame < WarmUp + Frames; frame++)
            {
                game.Server.SetPose(ids[0], NetPose.At(Vector3.UnitX * frame / 10));
                game.Server.SetVariable(ids[0], fuel, frame);
                game.Run(Game.Frame);
                long before = GC.GetAllocatedBytesForCurrentThread();
                samples = game.Client.Sample(game.Sim.Now);
                if (frame >= WarmUp)
                {
                    allocated += GC.GetAllocatedBytesForCurrentThread() - before;
                    Assert.Equal((Entities, 1), (samples.Length, samples[^1].Children.Length));
                    long shown = game.Client.SampleVariable(game.Sim.Now, ids[0], fuel).AsInt();
                    Assert.That(shown > frame - 10 && shown <= frame, $"fuel a little behind {frame}, not {shown}");
                }
            }
            Assert.Equal(0, allocated);
            Assert.That(samples.ToArray().All(sample => sample.Entity != first), "no sample of what the client moves");
        }

        private static Schema Tanks(SmoothingMode mode = SmoothingMode.Interpolate) => SchemaTests.Of(new Kind("tank")
        {
            Visibility = Visibility.Always,
            Pose = { AngularVelocity = true, ScaleAxes = Axes.All, Children = { "gun" }, Smoothing = { Mode = mode } },
        });
    }
}
