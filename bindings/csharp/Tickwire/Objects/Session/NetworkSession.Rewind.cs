using System;
using System.Collections.Generic;
using Tickwire.Interop;

namespace Tickwire
{
    // Lag compensation. A host shows what it moves in the present and what its guests move in the past. No one
    // viewpoint describes that, so a test of its own screen is made twice, each time for the objects that
    // it is true of.
    public sealed partial class NetworkSession
    {
        // Overlapping hitboxes that do not count could otherwise hand a ray back and forth for ever.
        private const int MaxPasses = 16;

        private readonly List<Hit> touched = new List<Hit>();
        private readonly Arena<Hit> overlaps = new Arena<Hit>();

        /// <summary>On the server, gives the first hitbox in a map that a ray meets, or null.</summary>
        /// <param name="map">The map, which is usually the shooter's.</param>
        /// <param name="viewpoint">
        /// Usually <c>CurrentCall.Viewpoint</c>. With null, objects are where this side shows them.
        /// </param>
        /// <param name="ray">The ray.</param>
        public Hit? CastRay(MapId map, Viewpoint? viewpoint, NetRay ray)
        {
            Server server = RequireServer();
            if (viewpoint != null || Client?.GetViewpoint(Now) is not Viewpoint own)
            {
                return server.CastRay(map, viewpoint, ray);
            }
            (Hit? present, Hit? past) = (CastPastOthers(map, null, ray), CastPastOthers(map, own, ray));
            return present == null || past?.Distance < present.Value.Distance ? past : present;
        }

        /// <summary>
        /// The same for every hitbox that a sphere touches. The next call overwrites what this gives.
        /// </summary>
        public ReadOnlySpan<Hit> OverlapSphere(MapId map, Viewpoint? viewpoint, Sphere sphere)
        {
            Server server = RequireServer();
            if (viewpoint != null || Client?.GetViewpoint(Now) is not Viewpoint own)
            {
                return server.OverlapSphere(map, viewpoint, sphere);
            }
            touched.Clear();
            KeepTouched(server.OverlapSphere(map, null, sphere), isPast: false);
            KeepTouched(server.OverlapSphere(map, own, sphere), isPast: true);
            overlaps.Clear();
            Span<Hit> hits = overlaps.Take(touched.Count).Span;
            for (int i = 0; i < hits.Length; i++)
            {
                hits[i] = touched[i];
            }
            return hits;
        }

        /// <summary>A rider is where what it rides is shown, whoever moves the rider itself.</summary>
        private static bool IsShownInPast(NetworkIdentity? identity) => identity is object
            && (identity is { HasAuthority: false, IsInView: true } || IsShownInPast(identity.Parent));

        private void KeepTouched(ReadOnlySpan<Hit> hits, bool isPast)
        {
            foreach (ref readonly Hit hit in hits)
            {
                if (IsShownInPast(Find(hit.Entity)) == isPast)
                {
                    touched.Add(hit);
                }
            }
        }

        /// <summary>Goes on through each object that the host shows at another time than this viewpoint's.</summary>
        private Hit? CastPastOthers(MapId map, Viewpoint? viewpoint, NetRay ray)
        {
            (NetRay rest, NetworkIdentity? shooter, float gone) = (ray, Find(ray.Skip), 0);
            for (int pass = 0; pass < MaxPasses && Server!.CastRay(map, viewpoint, rest) is Hit hit; pass++)
            {
                gone += hit.Distance;
                if (IsShownInPast(Find(hit.Entity)) == viewpoint.HasValue && !IsUnder(Find(hit.Entity), shooter))
                {
                    return new Hit(hit, gone);
                }
                rest = new NetRay(hit.Point, ray.Direction, Math.Max(0, ray.Distance - gone)) { Skip = hit.Entity };
            }
            return null;
        }
    }
}
