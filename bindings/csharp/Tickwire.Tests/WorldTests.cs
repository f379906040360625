using System;
using System.Linq;
using System.Numerics;

namespace Tickwire.Tests
{
    /// <summary>Maps, entities and poses.</summary>
    internal static class WorldTests
    {
        private static readonly Pose Origin = Pose.At(Vector3.Zero);
        private static readonly Pose Moving =
            new Pose(new Vector3(1, 2, 3), Quaternion.CreateFromYawPitchRoll(1, 0.5f, 0.25f), new Vector3(3, -6, 9));

        public static void AClientLearnsItsMapAndMovesItsAvatar()
        {
            using var game = new Game();
            var bounds = new MapBounds(new Vector3(-10, -20, -30), new Vector3(40, 50, 60));
            MapId map = game.Server.CreateMap(new MapConfig
            {
                ViewRadius = 20,
                PositionPrecision = 0.005f,
                RotationPrecision = 0.5f,
                Plane = GridPlane.Xy,
                Bounds = bounds,
            });
            EntityId avatar = game.Server.EnterMap(game.Peer, map, Origin);
            NetEvent e = game.Await(EventType.MapEntered);
            Assert.Equal((map, avatar, map, avatar), (e.Map, e.Entity, game.Client.Map, game.Client.Avatar));
            foreach (MapConfig config in new[] { game.Client.GetMapConfig()!, game.Server.GetMapConfig(map) })
            {
                Assert.Equal((20f, GridPlane.Xy, (MapBounds?)bounds), (config.ViewRadius, config.Plane, config.Bounds));
                Assert.Equal((0.005f, 0.5f), (config.PositionPrecision, config.RotationPrecision));
            }
            Assert.Equal(game.Peer, game.Await(EventType.Entered).Peer);
            Assert.Equal((game.Peer, game.Peer), (game.Client.GetOwner(avatar), game.Server.GetOwner(avatar)));

            Assert.Fails(Status.InvalidPose, () => game.Client.SetPose(avatar, Pose.At(new Vector3(41, 0, 0))));
            game.Client.SetPoses(new[] { avatar }, new[] { Moving });
            e = game.Await(EventType.PeerMoved);
            Assert.Equal((game.Peer, avatar, avatar), (e.Peer, e.Entity, game.Server.GetAvatar(game.Peer)));
            Assert.Near(Moving, e.Pose);
            Assert.Near(Moving, game.Server.GetPose(avatar));

            game.Server.LeaveMap(game.Peer);
            Assert.Equal((avatar, map), (game.Await(EventType.Left).Entity, game.Await(EventType.MapLeft).Map));
            Assert.Equal((MapId.None, EntityId.None), (game.Client.Map, game.Server.GetAvatar(game.Peer)));
        }

        public static void AnEntityEntersMovesAndLeavesTheView()
        {
            using var game = new Game();
            MapId map = game.Server.CreateMap();
            EntityId avatar = game.Server.EnterMap(game.Peer, map, Origin);
            game.Await(EventType.Entered);
            game.Server.Spawn(map, Pose.At(new Vector3(500, 0, 0)));
            EntityId near = game.Server.Spawn(map, Origin);
            NetEvent e = game.Await(EventType.Entered);
            Assert.Equal((near, PeerId.None), (e.Entity, e.Peer));

            var ids = new EntityId[2];
            Assert.Equal(3, game.Server.ListEntities(map, ids));
            Assert.Equal(2, game.Server.ListView(game.Peer, ids));
            Assert.That(ids.Contains(near) && ids.Contains(avatar), "the near entity and the avatar");
            Array.Clear(ids);
            Assert.Equal(2, game.Client.ListEntities(ids));
            Assert.That(ids.Contains(near) && ids.Contains(avatar), "the same on the client");
            Assert.Fails(Status.NotOwner, () => game.Client.SetPose(near, Moving));

            game.Server.SetPose(near, Moving);
            e = game.Await(EventType.Moved);
            Assert.Near(Moving, e.Pose);
            Assert.Near(Moving, game.Client.GetPose(near));
            Assert.That(e.Tick > Tick.Zero && e.Tick <= game.Server.Tick, "a tick that the server has flushed");
            Assert.Equal(e.Tick, game.Client.Tick);
            Assert.That(game.Server.GetStats().PoseUpdates > 0 && game.Client.GetStats().PoseUpdates > 0, "a count");

            game.Server.Despawn(near);
            Assert.Equal(near, game.Await(EventType.Left).Entity);
        }

        public static void OneBadEntityDoesNotStopTheRestOfAnArray()
        {
            using var game = new Game();
            MapId map = game.Server.CreateMap();
            EntityId[] ids = { game.Server.Spawn(map, Origin), EntityId.None, game.Server.Spawn(map, Origin) };
            Pose[] poses = { Moving, Moving, Moving };
            string message = Assert.Fails(Status.UnknownEntity, () => game.Server.SetPoses(ids, poses));
            Assert.That(message.StartsWith("element 1:", StringComparison.Ordinal), $"the index in: {message}");
            Array.Clear(poses);
            Assert.Fails(Status.UnknownEntity, () => game.Server.GetPoses(ids, poses));
            Assert.Near(Origin, poses[1]);
            Assert.Near(Moving, poses[2]);
            Assert.Throws<ArgumentException>(() => game.Server.SetPoses(ids, poses.AsSpan(1)));
        }

        public static void ASteadyFrameAllocatesNothing()
        {
            const int WarmUp = 100, Frames = 300, Entities = 50;
            using var game = new Game();
            using var ticker = new Ticker(30, game.Sim.Now);
            MapId map = game.Server.CreateMap();
            game.Server.EnterMap(game.Peer, map, Origin);
            EntityId[] ids = Enumerable.Range(0, Entities).Select(_ => game.Server.Spawn(map, Origin)).ToArray();
            var poses = new Pose[Entities];
            byte[] message = new byte[32];
            long before = 0, moves = 0, echoes = 0;
            for (int frame = 0; frame < WarmUp + Frames; frame++)
            {
                if (frame == WarmUp)
                {
                    (before, moves, echoes) = (GC.GetAllocatedBytesForCurrentThread(), 0, 0);
                }
                game.Sim.Advance(ticker.GetWait(game.Sim.Now));
                ticker.Advance(game.Sim.Now);
                foreach (ref readonly NetEvent e in game.ServerLoop.Poll())
                {
                    game.Server.Send(e.Peer, e.Channel, e.Data);
                }
                Array.Fill(poses, Pose.At(new Vector3(frame % 20, 0, 0)));
                game.Server.SetPoses(ids, poses);
                game.ServerLoop.Flush();
                foreach (ref readonly NetEvent e in game.ClientLoop.Poll())
                {
                    moves += e.Type == EventType.Moved ? 1 : 0;
                    echoes += e.Data.Length / message.Length;
                }
                if (frame >= WarmUp / 2)
                {
                    game.Client.GetPoses(ids, poses);
                    game.Client.GetLinkStats();
                    Log.Poll();
                }
                game.Client.Send(Channel.Reliable, message);
                game.ClientLoop.Flush();
            }
            long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            Assert.Equal((0L, (long)Frames * Entities, (long)Frames), (allocated, moves, echoes));
        }
    }
}
