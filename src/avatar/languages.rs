//! The words for parts of the body in the languages that rigs are most often named in.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;
/// English, and then French, Spanish, Portuguese, Italian, German and Chinese, with and without their accents.
const WORDS: &[(&str, &str)] = &[
    ("left", "gauche izquierda izquierdo izq esquerda esquerdo esq sinistra sinistro sx links linke linker 左"),
    ("right", "droite droit derecha derecho der direita direito destra destro dx rechts rechte rechter 右"),
    ("hips", "bassin cadera caderas quadril bacia bacino becken hüfte huefte 骨盆"),
    ("spine", "colonne columna espalda coluna colonna schiena wirbelsäule rücken 脊椎"),
    ("torso", "torse tronco rumpf oberkörper"),
    ("chest", "poitrine pecho peito petto brust"),
    ("neck", "cou cuello pescoço pescoco collo hals 脖子 颈部"),
    ("head", "tête tete cabeza cabeça cabeca testa kopf 头 头部"),
    ("shoulder", "épaule epaule hombro ombro spalla schulter 肩"),
    ("clavicle", "clavicule clavícula clavicula clavicola 锁骨"),
    ("arm", "bras brazo braço braco braccio"),
    ("upperarm", "oberarm 上臂"),
    ("fore", "avant ante"),
    ("forearm", "avantbras coude antebrazo codo antebraço antebraco cotovelo avambraccio gomito unterarm 前臂"),
    ("hand", "main poignet mano muñeca mão mao pulso polso 手"),
    ("thigh", "cuisse muslo coxa coscia oberschenkel 大腿"),
    ("leg", "jambe pierna perna gamba bein"),
    ("shin", "mollet genou rodilla pantorrilla joelho canela ginocchio unterschenkel 小腿"),
    ("foot", "pied cheville pie tobillo pé tornozelo piede caviglia fuß fuss 脚"),
    ("toes", "orteil orteils zehen 脚趾"),
    ("finger", "doigt dedo dito 手指"),
    ("thumb", "pouce pulgar polegar pollice daumen"),
    ("tail", "queue cola cauda rabo coda schwanz 尾巴"),
    ("wing", "aile ala asa flügel 翅膀"),
    ("weapon", "arme arma waffe épée epee espada spada schwert 武器"),
    ("cloth", "jupe pagne falda capa saia gonna umhang 裙子"),
];

/// The token's words in English, or the token as it is. Chinese puts no mark between a side and its part.
pub(super) fn in_english(token: &str) -> impl Iterator<Item = &str> {
    let (side, part) = token.split_at(if token.starts_with(['左', '右']) { '左'.len_utf8() } else { 0 });
    [side, part].into_iter().filter(|word| !word.is_empty()).map(|word| ENGLISH.get(word).copied().unwrap_or(word))
}

static ENGLISH: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    WORDS.iter().flat_map(|(english, words)| words.split(' ').map(move |word| (word, *english))).collect()
});
