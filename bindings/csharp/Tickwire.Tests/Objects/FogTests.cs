using System;
using System.Collections.Generic;

namespace Tickwire.Tests
{
    /// <summary>What the manual's recipe for fog of war relies on.</summary>
    internal static class FogTests
    {
        public static void AnItemThatIsAttachedAndThenGivenDoesNotShowItsHiddenTaker()
        {
            using var room = new Room(SetUp, isHost: false);
            uint group = 500;
            room.Host.PlayerGroup = _ => group++;
            (NetworkSession taker, NetworkSession enemy) = (room.Join(), room.Join());
            NetworkIdentity unit = room.Host.GetPlayer(taker.LocalPeer)!;
            NetworkIdentity item = room.Spawn<Scout>("unit").Identity;
            var heard = new List<(NetEventType, PeerId)>();
            enemy.EventReceived += (in NetEvent next) =>
            {
                if (next.Entity == item.Id && next.Type != NetEventType.Moved)
                {
                    heard.Add((next.Type, next.Peer));
                }
            };

            item.SetParent(unit);
            item.SetOwner(taker.LocalPeer);
            room.Run(1);
            Assert.That(taker.Find(item.Id)!.IsOwner, "the taker to own it");
            item.SetOwner(PeerId.None);
            item.SetParent(null);
            room.Run(1);
            Assert.Equal("(Left, None), (Entered, None)", string.Join(", ", heard));

            // The other order is what the manual warns of.
            item.SetOwner(taker.LocalPeer);
            item.SetParent(unit);
            room.Run(1);
            Assert.That(heard.Contains((NetEventType.OwnerChanged, taker.LocalPeer)), "the enemy to hear of it");
        }

        public static void ATickFindsSurvivingPlayersAtTheirSpawnPoints()
        {
            using var room = new Room(SetUp, isHost: false);
            NetworkIdentity unit = room.Host.GetPlayer(room.Join().LocalPeer)!;
            Scout scout = unit.GetBehaviour<Scout>()!;
            var poses = new List<NetPose>();
            room.Host.Ticked += () => poses.Add(unit.Pose);

            scout.EachTick = () => poses.Add(unit.Pose);
            ChangeMapFromAfar();
            room.Run(1);
            scout.EachTick = () =>
            {
                scout.EachTick = null;
                ChangeMapFromAfar();
            };
            room.Run(1);
            Assert.That(poses.Count > 60, "ticks to have run");
            poses.ForEach(pose => Assert.Near(Room.At(1), pose));

            void ChangeMapFromAfar()
            {
                unit.Teleport(Room.At(30));
                room.Host.ChangeMap(new MapConfig());
            }
        }

        public static void TickedFollowsEveryOnTickAndIsSentWithIt()
        {
            using var room = new Room(SetUp, isHost: false, loss: 0);
            NetworkSession client = room.Join();
            Scout[] scouts = { room.Spawn<Scout>("unit"), room.Spawn<Scout>("unit") };
            string order = "";
            Array.ForEach(scouts, scout => scout.EachTick = () => order += "o");
            room.Host.Ticked += () => throw new InvalidOperationException("mine");
            room.Host.Ticked += () =>
            {
                order += "t";
                room.Host.Server!.SetOverride(client.LocalPeer, scouts[0].Id, false);
            };
            room.Until(() => order.Length > 0);
            Assert.Equal(("oot", "mine"), (order, room.TakeFailure()));

            room.Sessions.Remove(room.Host);
            int clientTicks = 0;
            client.Ticked += () => clientTicks++;
            room.Run();
            room.Sessions.Add(room.Host);
            Assert.That(client.Find(scouts[0].Id) is null && clientTicks > 0, "that one tick to have hidden it");
        }

        private static void SetUp(NetworkSession session)
        {
            var kind = new Kind("unit") { Visibility = Visibility.Always, Pose = { Authority = Authority.Server } };
            session.PlayerPrefab =
                new Prefab(kind, () => new NetworkIdentity(new Scout()) { SurvivesMapChange = true });
            session.SpawnPoint = _ => Room.At(1);
        }

        private sealed class Scout : NetworkBehaviour
        {
            public Action? EachTick { get; set; }

            protected override void OnTick() => EachTick?.Invoke();
        }
    }
}
