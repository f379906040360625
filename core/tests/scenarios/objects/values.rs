//! Every type of value, as a variable, as an argument and in a bit stream.

use std::collections::BTreeMap;

use super::*;

#[test]
fn every_type_arrives_as_the_server_holds_it_and_a_misfit_is_refused() {
    let turn = Quat::from_rotation_y(1.0);
    let (inner, pairs) = ([Value::Int(3), "x".into()], [2.into(), true.into(), 1.into(), false.into()]);
    let (structs, twice) = ([Value::Struct((&inner).into())], [1.into(), true.into(), 1.into(), false.into()]);
    let sorted = [1.into(), false.into(), 2.into(), true.into()];
    // A type, a value, what that is rounded to, and a value that does not fit.
    let cases: [(&str, Value, Option<Value>, Value); 18] = [
        ("bool", true.into(), None, 1.into()),
        ("u3", 7.into(), None, 8.into()),
        ("i64", i64::MIN.into(), None, u64::MAX.into()),
        ("u64", u64::MAX.into(), None, (-1).into()),
        ("int(-5..-2)", (-5).into(), None, 0.into()),
        ("float", 0.1f32.into(), None, f32::NAN.into()),
        ("float(-1..1, 0.25)", 0.3f32.into(), Some(0.25f32.into()), 1.1f32.into()),
        ("double", 0.1.into(), None, "0.1".into()),
        ("vec2", Vec2::ONE.into(), None, Vec2::INFINITY.into()),
        (
            "vec3(0..10, 1)",
            Vec3::new(0.4, 5.6, 10.0).into(),
            Some(Vec3::new(0.0, 6.0, 10.0).into()),
            Vec3::NEG_X.into(),
        ),
        ("vec4", Vec4::W.into(), None, Vec3::X.into()),
        ("quat", turn.into(), None, Quat::NAN.into()),
        ("quat(5)", Quat::from_rotation_y(0.01).into(), Some(Quat::IDENTITY.into()), Quat::from_array([0.0; 4]).into()),
        ("string(4)", "éé".into(), None, "ééa".into()),
        ("bytes(2)", [0, 255][..].into(), None, [0; 3][..].into()),
        ("peer", PeerId::from_bits(u64::MAX).into(), None, 1.into()),
        ("list<struct<u2, string>>(1)", Value::List((&structs).into()), None, Value::List((&inner).into())),
        (
            "dictionary<u8, bool>",
            Value::Dictionary((&pairs).into()),
            Some(Value::Dictionary((&sorted).into())),
            Value::Dictionary((&twice).into()),
        ),
    ];
    let mut config = ServerConfig::default();
    let kind = config.schema.add_kind(Kind::new("all")).unwrap();
    let types = cases.map(|(text, ..)| text.parse::<Type>().unwrap());
    let ids = types.clone().map(|of| config.schema.add_variable(kind, Variable::new(of.to_string(), of)).unwrap());
    let echo = config.schema.add_rpc(kind, Rpc::new("echo", types)).unwrap();
    let mut game = Game::simulated(1, link(0.0, 10, 0), config);
    let (peer, map) = (game.join(ClientConfig::default()), game.server().create_map(MapConfig::default()).unwrap());
    let entity = game.server().enter(peer, map, Pose::default());
    game.run(ms(300));

    for (id, (text, value, _, misfit)) in ids.into_iter().zip(cases) {
        game.server().set_variable(entity, id, value).unwrap();
        assert!(matches!(game.server().set_variable(entity, id, misfit), Err(Error::InvalidValue(_))), "{text}");
    }
    game.players[0].client().call(entity, echo, Target::Server, &cases.map(|case| case.1)).unwrap();
    game.run(ms(300));
    let expected = cases.map(|(_, value, rounded, _)| rounded.unwrap_or(value));
    for (id, value) in ids.into_iter().zip(expected) {
        assert_eq!(game.server().variable(entity, id).unwrap(), value);
        assert_eq!(game.players[0].client().variable(entity, id).unwrap(), value);
    }
    assert_eq!(game.story, [format!("echo {} from {peer}", crate::story::text(Value::List((&expected).into())))]);
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Door {
    is_open: bool,
    angle: f32,
    code: i16,
}

impl Serialize for Door {
    fn serialize(&mut self, stream: &mut BitStream) -> Result<()> {
        stream.serialize(&mut self.is_open)?;
        stream.serialize_quantised(&mut self.angle, Steps::new(0.0, 120.0, 0.5))?;
        stream.serialize(&mut self.code)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Everything {
    doors: Vec<Door>,
    numbers: (u8, i32, u64, f64, char),
    places: (Vec2, Vec3, Quat, Quat),
    names: BTreeMap<String, Vec<u8>>,
    references: (Option<PeerId>, Option<EntityId>),
    ranged: i64,
}

impl Serialize for Everything {
    fn serialize(&mut self, stream: &mut BitStream) -> Result<()> {
        let Self { doors, numbers, places, names, references, ranged } = self;
        stream.serialize(doors)?;
        stream.serialize(&mut numbers.0).and(stream.serialize(&mut numbers.1))?;
        stream.serialize(&mut numbers.2).and(stream.serialize(&mut numbers.3)).and(stream.serialize(&mut numbers.4))?;
        stream
            .serialize(&mut places.0)
            .and(stream.serialize_quantised_vec3(&mut places.1, Steps::new(-8.0, 8.0, 0.5)))?;
        stream.serialize(&mut places.2).and(stream.serialize_rotation(&mut places.3, 1.0))?;
        stream.serialize(names)?;
        stream.serialize(&mut references.0).and(stream.serialize(&mut references.1))?;
        stream.serialize_range(ranged, -1000..=3000)
    }
}

#[test]
fn one_function_writes_and_reads_and_any_cut_is_an_error() {
    let mut value = Everything {
        doors: vec![Door { is_open: true, angle: 45.5, code: -2 }, Door::default()],
        numbers: (255, i32::MIN, u64::MAX, -0.1, '🦀'),
        places: (Vec2::X, Vec3::splat(-7.5), Quat::from_rotation_x(1.0), Quat::IDENTITY),
        names: [("é".into(), vec![1, 2]), (String::new(), Vec::new())].into(),
        references: (None, Some(EntityId::from_bits(u64::MAX))),
        ranged: 3000,
    };
    let mut writer = BitStream::writer();
    writer.serialize(&mut value).unwrap();
    let mut read = Everything { doors: vec![Door::default(); 5], ..Everything::default() };
    BitStream::reader(writer.bytes()).serialize(&mut read).unwrap();
    assert_eq!(read, value);
    for len in 0..writer.bytes().len() {
        assert!(
            matches!(BitStream::reader(&writer.bytes()[..len]).serialize(&mut read), Err(Error::Malformed)),
            "{len}"
        );
    }
}

#[test]
fn a_stream_refuses_what_does_not_fit_and_what_no_writer_wrote() {
    let mut writer = BitStream::writer();
    assert!(writer.serialize_bits(&mut 8, 3).is_err() && writer.serialize_range(&mut 5, 0..=4).is_err());
    assert!(writer.serialize_quantised(&mut { f32::NAN }, Steps::new(0.0, 1.0, 0.1)).is_err());
    assert_eq!(writer.position(), 0);

    writer.serialize_count(&mut (1 << 40)).unwrap();
    assert!(matches!(BitStream::reader(writer.bytes()).serialize(&mut Vec::<u64>::new()), Err(Error::Malformed)));
    assert!(matches!(BitStream::reader(&[0xff; 3]).serialize(&mut 'a'), Err(Error::Malformed)));
    assert!(matches!(BitStream::reader(&[7]).serialize_range(&mut 0, 0..=4), Err(Error::Malformed)));
}
