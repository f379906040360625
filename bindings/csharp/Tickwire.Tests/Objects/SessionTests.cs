using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Tickwire.Tests
{
    /// <summary>Starting, stopping, and changing maps.</summary>
    internal static class SessionTests
    {
        public static void AConnectIsAwaitedOverRealSockets()
        {
            using NetworkSession server = new NetworkSession(), client = new NetworkSession();
            server.PlayerPrefab = new Prefab("player", () => new NetworkIdentity(new Witness()));
            server.StartServer("127.0.0.1:0");
            string address = server.Server!.Address;
            void Await(Task task)
            {
                while (!task.IsCompleted)
                {
                    server.Update(TimeSpan.FromMilliseconds(2));
                }
                task.GetAwaiter().GetResult();
            }
            ConnectionException refusal = Assert.Throws<ConnectionException>(() => Await(client.ConnectAsync(address)));
            Assert.Equal(Reason.SchemaMismatch, refusal.Reason);
            Assert.Contains("\"player\"", refusal.Message);
            Assert.Throws<OperationCanceledException>(
                () => Await(client.ConnectAsync(address, null, new CancellationToken(true))));

            client.PlayerPrefab = new Prefab("player", () => new NetworkIdentity(new Witness()));
            Await(client.ConnectAsync(address));
            for (int frame = 0; client.LocalPlayer is null && frame < 10_000; frame++)
            {
                server.Update(TimeSpan.FromMilliseconds(2));
                client.Update();
            }
            Assert.Equal(client.LocalPeer, server.Find(client.LocalPlayer!.Id)!.Owner);
        }

        public static void ASessionStopsFromAHandlerAndStartsAgain()
        {
            using var room = new Room(SetUp);
            NetworkSession client = room.Join();
            Witness own = client.LocalPlayer!.GetBehaviour<Witness>()!;
            var reasons = new List<Reason>();
            client.Disconnected += info => reasons.Add(info.Reason);
            client.PeerJoined += peer =>
                (peer != client.LocalPeer && client.Peers.Count == 3 && reasons.Count == 0 ? client : null)?.Stop();
            room.Join();
            Assert.Equal(("spawn; despawn", 0, false), (own.Take(), client.Objects.Count, client.IsRunning));

            client.StartClient(room.Host.Server!.Address);
            room.Until(() => client.LocalPlayer is object);
            room.Host.Close();
            room.Until(() => room.Sessions.TrueForAll(session => !session.IsRunning));
            Assert.That(reasons.SequenceEqual(new[] { Reason.Left, Reason.ServerClosed }), "one event for each end");
        }

        public static void AHandlerCannotRunTheFrameThatItIsIn()
        {
            using var room = new Room(SetUp);
            room.Host.PeerJoined += _ => room.Host.Update();
            room.Join();
            Assert.Contains("cannot update its session", room.TakeFailure());
        }

        public static void AChangeOfMapWaitsForEachLevelAndKeepsWhatSurvives()
        {
            using var room = new Room(session =>
            {
                SetUp(session);
                session.Register(
                    new Prefab("flag", () => new NetworkIdentity(new Witness()) { SurvivesMapChange = true }));
                session.Level = new SlowLevel();
                session.SpawnPoint = _ => Room.At(3);
            });
            NetworkSession client = room.Join();
            (var hosts, var clients) = ((SlowLevel)room.Host.Level!, (SlowLevel)client.Level!);
            Witness flag = room.Spawn<Witness>("flag"), seen = Room.On(client, flag);
            NetworkIdentity oldPlayer = client.LocalPlayer!;
            room.Host.ChangeMap(new MapConfig { Name = "castle" });
            room.Run();
            clients.Finish();
            room.Run();
            Assert.That(!oldPlayer.IsSpawned && client.LocalPlayer is null, "no player before the server has loaded");
            hosts.Finish();
            room.Run();
            Assert.Near(Room.At(3), client.LocalPlayer!.Pose);
            Assert.That(
                ReferenceEquals(seen, Room.On(client, flag)) && room.Host.LocalPlayer is object, "the same flag");
            Assert.Equal(("spawn; hidden; shown", "spawn; despawn; spawn"), (flag.Take(), seen.Take()));
            Assert.Equal(hosts.Doors.Select(door => door.Id).Last(), clients.Doors[1].Id);

            // A door that has gone stays away for a late joiner, and can be spawned again.
            room.Host.Despawn(hosts.Doors[0]);
            NetworkSession late = room.Add();
            late.StartClient(room.Host.Server!.Address);
            room.Run(1);
            ((SlowLevel)late.Level!).Finish();
            room.Run();
            Assert.Equal("False True", string.Join(" ", ((SlowLevel)late.Level).Doors.Select(door => door.IsSpawned)));
            room.Host.Spawn(hosts.Doors[0]);
            room.Run();
            Assert.Equal(hosts.Doors[0].Id, clients.Doors[0].Id);
        }

        public static void APlayerFollowsItsPeerToASecondMap()
        {
            using var room = new Room(SetUp, isHost: false);
            NetworkSession traveller = room.Join(), other = room.Join();
            NetEntityId player = traveller.LocalPlayer!.Id;
            MapId arena = room.Host.Server!.CreateMap();
            room.Host.Server.EnterMap(traveller.LocalPeer, arena);
            room.Run(1);
            Assert.Equal((player, arena), (traveller.LocalPlayer!.Id, room.Host.Find(player)!.Map));
            Assert.Equal((1, 1), (traveller.Objects.Count, other.Objects.Count));

            Assert.Throws<ArgumentException>(() => room.Host.RemoveMap(room.Host.Map));
            room.Host.RemoveMap(arena);
            room.Run();
            Assert.Equal((1, 0, MapId.None), (room.Host.Objects.Count, traveller.Objects.Count, traveller.Map));
        }

        public static void OtherServersAndClientsOnItsLoopLeaveASessionAlone()
        {
            using var room = new Room(SetUp);
            NetworkSession client = room.Join(), elsewhere = room.Add();
            elsewhere.StartServer(":0", null, new MapConfig { Name = "elsewhere" });
            foreach (NetworkSession session in new[] { room.Host, client })
            {
                (MapId map, NetEntityId player) = (session.Map, session.LocalPlayer!.Id);
                var heard = new List<NetEventType>();
                session.EventReceived += (in NetEvent next) => heard.Add(next.Type);
                using Server side = session.Loop.Listen(":0");
                using Client visitor = session.Loop.Connect(side.Address);
                using Client spy = session.Loop.Connect(elsewhere.Server!.Address);
                room.Until(() => heard.Contains(NetEventType.MapEntered));
                spy.Ready(spy.Map);
                room.Until(() => heard.Contains(NetEventType.Entered) && heard.Contains(NetEventType.ServerConnected));
                spy.Disconnect();
                room.Until(() => heard.Contains(NetEventType.Disconnected));
                Assert.Equal(
                    (map, player, 2, 2),
                    (session.Map, session.LocalPlayer!.Id, session.Peers.Count, session.Objects.Count));
                Assert.Throws<ArgumentException>(() => _ = new NetworkSession(session.Loop));
            }
        }

        public static void ASessionPlaysOverTheGamesOwnTransport()
        {
            using var room = new Room(SetUp);
            NetworkSession server = room.Add(), client = room.Add();
            server.StartServer(null);
            client.StartCustomClient();
            room.Until(() =>
            {
                foreach (ref readonly Packet packet in client.Loop.Pull())
                {
                    server.Server!.Push((RemoteId)7, packet.Data);
                }
                foreach (ref readonly Packet packet in server.Loop.Pull())
                {
                    client.Client!.Push(packet.Data);
                }
                return client.LocalPlayer is object;
            });
            Assert.Equal(Transport.Custom, server.Server!.GetPeerStats(client.LocalPeer).Transport);
        }

        public static void ASessionLoadsAReplaysMapAndPlaysItsTurns()
        {
            using var room = new Room(session => session.PlayerPrefab = new Prefab(
                new Kind("player") { ClientSpawn = true }, () => new NetworkIdentity()));
            string path = Path.GetTempFileName();
            room.Host.ChangeMap(new MapConfig { Name = "field", Lockstep = new LockstepConfig() });
            room.Host.Server!.Record(room.Host.Map, path);
            var turn = new SealedTurn();
            room.Until(() =>
            {
                Client own = room.Host.Client!;
                while (own.InputDue is Turn next)
                {
                    own.SubmitInput(next, new byte[1]);
                }
                return own.GetTurnInfo() != null && own.NextTurn(turn) && (ulong)turn.Number >= 5;
            });
            room.Host.Server.StopRecording(room.Host.Map);

            NetworkSession viewer = room.Add();
            (string loaded, bool hasBegun) = ("", false);
            viewer.MapLoaded += map => loaded = map.Name;
            viewer.EventReceived += (in NetEvent next) => hasBegun |= next.Type == NetEventType.TurnsFollow;
            viewer.StartReplay(path);
            File.Delete(path);
            room.Until(() => hasBegun && viewer.Client!.NextTurn(turn) && (ulong)turn.Number == 5);
            Assert.Equal("field", loaded);
            viewer.Close();
            room.Until(() => !viewer.IsRunning);
        }

        private static void SetUp(NetworkSession session) =>
            session.PlayerPrefab = new Prefab("player", () => new NetworkIdentity(new Witness()));

        /// <summary>Any level with a name has two doors, and loads when the test says.</summary>
        private sealed class SlowLevel : ILevel
        {
            private Action<IReadOnlyList<SceneObject>>? pending;

            public NetworkIdentity[] Doors { get; } =
                { new NetworkIdentity(new Witness()), new NetworkIdentity(new Witness()) };

            public void Load(MapInfo map, Action<IReadOnlyList<SceneObject>> loaded)
            {
                pending = loaded;
                (map.Name.Length == 0 ? loaded : null)?.Invoke(Array.Empty<SceneObject>());
            }

            public void Finish() =>
                pending!(Doors.Select((door, i) => new SceneObject((ulong)i + 1, door, new Kind("door"))).ToArray());
        }
    }
}
